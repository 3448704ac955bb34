"""Runs a report's programs as they are, before any is a scenario, until one shows the bug."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import HarnessError
from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.editing.formatting import formatted
from harness.corpus.requirements import major_minor, versions_of
from harness.execution.findings import Finding
from harness.intake.assertions import Assertion
from harness.intake.completion import exit_assertion, up_to, with_statements, without_exit_assertion
from harness.intake.observations import RECORDER, instrumented, values_in
from harness.intake.oracles import Oracles
from harness.intake.report import BugReport
from harness.intake.script_to_scenario import fails_in_opening
from harness.intake.symptoms import mismatch, missing_package, missing_submodule
from harness.plan.columns import REPORTED, Column
from harness.plan.jobs import Job
from harness.verdict.outcome import Ending, Outcome
from harness.workflows.add.candidate_versions import Candidate, CandidateVersions
from harness.workflows.shared.session import Session

MAX_REPAIRS = 4
MAX_CANDIDATES = 16
# One key gives other draws from this release on.
NEW_RANDOM_BITS = Version("0.5.0")
# A report with any other exception is not about a value that differs.
_OF_WRONG_VALUES = {"AssertionError", "RuntimeWarning", "UserWarning"}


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
class Reproduction:
    """A program that shows the reported bug, and where it does."""

    run: ProgramRun
    candidate: Candidate
    # The assertion that the report left out, where the program raised nothing.
    check: Assertion | None = None

    @property
    def failure(self) -> str:
        """The exception or signal that `code` ends with."""
        return "AssertionError" if self.check else self.run.outcome.name

    @property
    def code(self) -> str:
        """The program with its assertion, and without what follows its failure."""
        code, failing = self.run.code, self.run.failing_statement
        if self.check:
            return without_exit_assertion(self.check.written_into(code, and_stop=True))
        if self.run.text and failing is not None and not self.run.fails_in_opening:
            return up_to(code, failing)
        return code


@dataclass(frozen=True)
class Runner:
    """Runs any program with a draft's packages, and under its file's name."""

    session: Session
    report: BugReport
    draft: Case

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
        again: bool = False,
    ) -> list[ProgramRun]:
        """Runs each program with its variables, recording the values that it shows."""
        cases = [
            replace(
                self.draft, source=instrumented(code), scenarios=(Scenario(WHOLE_FILE, env=env),)
            )
            for code, env in programs
        ]
        findings = self.session.run([self.job(case, pins) for case in cases], again=again)
        pairs = zip(programs, findings, strict=True)
        return [ProgramRun(code, finding, self.report.text) for (code, _), finding in pairs]

    def run_one(self, code: str, candidate: Candidate) -> ProgramRun:
        return self.run([(code, candidate.variables)], candidate.pins)[0]

    def on_newest(self, candidate: Candidate) -> Candidate:
        """The newest JAX, with the candidate's variables and none of its pins."""
        return Candidate((f"jax=={self.session.planner.jax_at('')}",), candidate.variables, False)


@dataclass
class BugSearch:
    runner: Runner
    # The report's own program first, and advice last.
    codes: Sequence[str]
    found: Reproduction | None = None
    # The runs of every program where the bug showed; if it never did, the first runs.
    runs: list[ProgramRun] = field(default_factory=list)
    tried: list[Candidate] = field(default_factory=list)

    def run(self, candidates: CandidateVersions, first: Candidate) -> None:
        """Tries every program on one candidate after another, and fills in the fields above."""
        own = self._try(first)[0]
        where = own.finding.where
        ran_on = {**where.packages, "python": major_minor(where.python)} if where.python else {}
        # No other version supplies a package or a name, and each try of a hang takes minutes.
        is_hopeless = (
            missing_package(own.outcome)
            or own.outcome.ending is Ending.TIMEOUT
            or (self.runs and all(each.outcome.name == "NameError" for each in self.runs))
        )
        if not self.found and own.outcome.passed:
            self.found = self._by_working_release(own, first)
        if not self.found and not is_hopeless:
            new = (each for each in candidates.further(first, ran_on) if each not in self.tried)
            for candidate in islice(new, MAX_CANDIDATES):
                self.runner.session.observer.note(f"The bug did not show; trying {candidate}.")
                self._try(candidate)
                if self.found:
                    break
        if not self.runs:
            raise could_not_run(self.runner.report.place, own.outcome.detail)

    def _try(self, candidate: Candidate) -> list[ProgramRun]:
        runs = self.runner.run([(code, candidate.variables) for code in self.codes], candidate.pins)
        runs = [self._with_submodules(run, candidate) for run in runs]
        self.tried.append(candidate)
        self.found = next(filter(None, (self._reproduction(run, candidate) for run in runs)), None)
        if self.found or (not self.runs and runs[0].outcome.ran):
            self.runs = runs
        return runs

    def _with_submodules(self, run: ProgramRun, candidate: Candidate) -> ProgramRun:
        """Runs it again with each submodule that it uses but never imports."""
        for _ in range(MAX_REPAIRS):
            module = missing_submodule(run.outcome)
            if not module or f"import {module}\n" in run.code:
                break
            again = self.runner.run_one(with_statements(run.code, [f"import {module}"]), candidate)
            if again.outcome.name == "ModuleNotFoundError" and module in again.outcome.message:
                break
            run = again
        return run

    def _reproduction(self, run: ProgramRun, candidate: Candidate) -> Reproduction | None:
        report = self.runner.report
        if not run.outcome.ran:
            return None
        if run.fails_by_exit_code and (check := run.oracles.failing_check()):
            return Reproduction(run, candidate, check)
        if not run.outcome.passed:
            is_other = mismatch(run.outcome, report, is_as_reported=candidate.is_as_reported)
            return None if is_other else Reproduction(run, candidate)
        if set(report.exceptions) - _OF_WRONG_VALUES:
            return None
        check = self._best_check(run, candidate)
        if not check and candidate.is_as_reported and (code := run.oracles.with_numpy_twins()):
            run = self.runner.run_one(formatted(code), candidate)
            check = self._best_check(run, candidate) if run.outcome.passed else None
        return Reproduction(run, candidate, check) if check else None

    def _best_check(self, run: ProgramRun, candidate: Candidate) -> Assertion | None:
        """Of several that fail, one that holds on the newest release is surely about the bug."""
        checks = list(run.oracles.failing_checks())
        if len({_subject(check) for check in checks}) > 1:
            later = self.runner.run_one(run.code, self.runner.on_newest(candidate))
            lasting = set(map(_subject, later.oracles.failing_checks()))
            checks.sort(key=lambda check: later.outcome.passed and _subject(check) in lasting)
        return next(iter(checks), None)

    def _by_working_release(self, run: ProgramRun, candidate: Candidate) -> Reproduction | None:
        """Takes the right value from a release that the report says has it."""
        if self.runner.report.exceptions:
            return None
        for package, version in self.runner.report.working.items():
            good = candidate.with_pin(package, version)
            draws_alike = _has_old_random_bits(candidate) == _has_old_random_bits(good)
            is_comparable = draws_alike or "random" not in run.code
            if package not in run.finding.where.packages or not is_comparable:
                continue
            runs = self.runner.run([(run.code, good.variables)] * 2, good.pins, again=True)
            if all(each.outcome.passed for each in runs):
                first, again = (each.oracles for each in runs)
                if check := run.oracles.check_by_release(first, again, f"{package} {version}"):
                    return Reproduction(run, candidate, check)
        return None


def could_not_run(place: str, reason: str) -> HarnessError:
    return HarnessError(
        f"{place}: could not run ({reason.rstrip('.')}); "
        "name other versions or packages with --jax, --python and --with"
    )


def _has_old_random_bits(candidate: Candidate) -> bool:
    return Version(versions_of(candidate.pins)["jax"]) < NEW_RANDOM_BITS


def _subject(check: Assertion) -> tuple[int, str, str]:
    return check.shown.statement.lineno, check.shown.text, check.origin
