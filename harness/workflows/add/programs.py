"""Runs a report's programs as they are, before any is a scenario."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.basics.errors import HarnessError
from harness.corpus.case import DEFAULT_TIMEOUT, WHOLE_FILE, Case, Scenario
from harness.corpus.requirements import name_of
from harness.execution.findings import Finding
from harness.expectations.libraries.table import LibraryTable
from harness.intake.completion import exit_assertion
from harness.intake.observations import RECORDER, instrumented, values_in
from harness.intake.oracles import Oracles
from harness.intake.report import BugReport
from harness.intake.script_to_scenario import fails_in_opening
from harness.plan.columns import REPORTED, Column
from harness.plan.jobs import Job
from harness.verdict.outcome import Outcome
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.compatibility import Removal, newest_that_runs, removal_behind
from harness.workflows.shared.session import Session

MIN_TIMEOUT = 60.0


@dataclass(frozen=True)
class ProgramRun:
    code: str
    finding: Finding
    # What the report says beside the code.
    text: str

    @property
    def outcome(self) -> Outcome:
        return self.finding.outcomes[WHOLE_FILE]

    @property
    def scenario(self) -> Scenario:
        return self.finding.job.case.scenarios[0]

    @property
    def timeout_when_changed(self) -> float:
        """For a variant of it: a change may make a loop endless, or very slow without `jit`."""
        return min(max(MIN_TIMEOUT, 10 * round(self.outcome.duration, -1)), DEFAULT_TIMEOUT)

    @cached_property
    def oracles(self) -> Oracles:
        return Oracles(self.code, values_in(self.outcome.printed), self.text)

    @property
    def failing_statement(self) -> int | None:
        """Which of the program's top-level statements raised, counted from 0."""
        case = self.finding.job.case
        lines = [
            frame.line
            for frame in self.outcome.traceback
            if Path(frame.file).name == case.path.name and frame.function == "<module>"
        ]
        own = [n for n in ast.parse(case.source).body if getattr(n, "name", "") != RECORDER]
        reached = [n for n, node in enumerate(own) if lines and node.lineno <= lines[0]]
        return reached[-1] if reached else None

    @property
    def fails_in_opening(self) -> bool:
        """Whether it failed in the imports and definitions that stay outside a scenario."""
        failing = self.failing_statement
        return failing is not None and fails_in_opening(self.code, failing)

    @property
    def fails_by_exit_code(self) -> bool:
        """Whether it is a checker, and only its exit code told of the bug."""
        failing = self.failing_statement
        return failing is not None and failing == exit_assertion(self.code)


@dataclass(frozen=True)
class Runner:
    """Runs any program with a draft's packages, and under its file's name."""

    session: Session
    report: BugReport
    draft: Case
    # Whether to count failures in several runs, even with no sign of chance.
    always_counts: bool = False

    @cached_property
    def table(self) -> LibraryTable:
        return LibraryTable.find()

    def job(self, case: Case, pins: Sequence[str]) -> Job:
        """The job that runs a case on these pins, with the variables that no header may hold."""
        job = self.session.planner.job(
            replace(case, reported=tuple(pins)), Column(REPORTED, REPORTED)
        )
        secrets = dict(text.split("=", 1) for text in self.session.options.env)
        return replace(job, variables={**job.variables, **secrets})

    def run(
        self,
        programs: Sequence[tuple[str, Mapping[str, str]]],
        pins: Sequence[str],
        *,
        repeat: int = 1,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> list[ProgramRun]:
        """Runs each program with its variables, recording the values that it shows."""
        whole = Scenario(WHOLE_FILE, repeat=repeat, timeout=timeout)
        cases = [
            replace(self.draft, source=instrumented(code), scenarios=(replace(whole, env=env),))
            for code, env in programs
        ]
        findings = self.session.run([self.job(case, pins) for case in cases])
        pairs = zip(programs, findings, strict=True)
        return [ProgramRun(code, finding, self.report.text) for (code, _), finding in pairs]

    def run_one(self, code: str, candidate: Candidate) -> ProgramRun:
        return self.run([(code, candidate.variables)], candidate.pins)[0]

    def on_newest(self, candidate: Candidate) -> Candidate:
        """The newest JAX, with the candidate's variables and none of its pins."""
        return Candidate((f"jax=={self.session.planner.jax_at('')}",), candidate.variables, False)

    def on_newest_that_runs(self, candidate: Candidate) -> Candidate | None:
        """The newest versions on which the table has seen the draft's libraries work."""
        libraries = [name_of(each) for each in self.draft.dependencies]
        return newest_that_runs(self.table, candidate, libraries, self.report.code)

    def removal_behind(self, run: ProgramRun) -> Removal | None:
        """The name that JAX has removed, if that is why the run failed."""
        return removal_behind(self.table, run.outcome, run.finding.where.packages.get("jax", ""))


def could_not_run(place: str, reason: str) -> HarnessError:
    return HarnessError(
        f"{place}: could not run ({reason.rstrip('.')}); "
        "name other versions or packages with --jax, --python and --with"
    )
