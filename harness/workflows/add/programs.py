"""Runs a report's programs as they are, before any is a scenario, and tells which shows the bug."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.corpus.case import WHOLE_FILE, Case, Scenario
from harness.corpus.editing.formatting import formatted
from harness.execution.findings import Finding
from harness.intake.assertions import Check
from harness.intake.completion import up_to, with_statements, without_exit_assertion
from harness.intake.observations import RECORDER, instrumented, values_in
from harness.intake.oracles import Oracles
from harness.intake.report import Report
from harness.intake.script_to_scenario import fails_in_opening
from harness.intake.symptoms import mismatch, missing_submodule
from harness.plan.columns import REPORTED, Column
from harness.plan.jobs import Job
from harness.verdict.outcome import Outcome
from harness.workflows.add.settings import Setting
from harness.workflows.shared.session import Session

MAX_REPAIRS = 4


@dataclass(frozen=True)
class Attempt:
    """One program's run."""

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


@dataclass(frozen=True)
class Shown:
    """A program that shows the reported bug."""

    attempt: Attempt
    setting: Setting
    # The assertion that the report left out, where the program raised nothing.
    check: Check | None = None

    @property
    def failure(self) -> str:
        """The exception or signal that `code` ends with."""
        return "AssertionError" if self.check else self.attempt.outcome.name

    @property
    def code(self) -> str:
        code, failing = self.attempt.code, self.attempt.failing_statement
        if self.check:
            return without_exit_assertion(self.check.written_into(code, and_stop=True))
        is_cut = self.attempt.text and failing is not None and not fails_in_opening(code, failing)
        return up_to(code, failing) if is_cut and failing is not None else code


@dataclass(frozen=True)
class Programs:
    session: Session
    report: Report
    # Gives the packages, and the name that tracebacks show.
    draft: Case

    def job(self, case: Case, pins: Sequence[str]) -> Job:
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
    ) -> list[Attempt]:
        """Each program comes with its variables."""
        cases = [
            replace(
                self.draft, source=instrumented(code), scenarios=(Scenario(WHOLE_FILE, env=env),)
            )
            for code, env in programs
        ]
        findings = self.session.run([self.job(case, pins) for case in cases], again=again)
        pairs = zip(programs, findings, strict=True)
        return [Attempt(code, finding, self.report.text) for (code, _), finding in pairs]

    def on_newest(self, setting: Setting) -> Setting:
        return Setting((f"jax=={self.session.planner.jax_at('')}",), setting.variables, False)

    def run_repairing(self, codes: Sequence[str], setting: Setting) -> list[Attempt]:
        attempts = self.run([(code, setting.variables) for code in codes], setting.pins)
        return [self._repaired(attempt, setting) for attempt in attempts]

    def shown_by(self, attempt: Attempt, setting: Setting) -> Shown | None:
        if not attempt.outcome.ran:
            return None
        is_a_checkers = attempt.outcome.message.startswith("the checker ")
        if is_a_checkers and (check := attempt.oracles.failing_check()):
            return Shown(attempt, setting, check)
        if not attempt.outcome.passed:
            return None if self.trouble(attempt, setting) else Shown(attempt, setting)
        # Where the report is about an exception, a value that differs is not that bug.
        is_about_values = not set(self.report.exceptions) - {
            "AssertionError",
            "RuntimeWarning",
            "UserWarning",
        }
        if not is_about_values:
            return None
        check = self._best_check(attempt, setting)
        if (
            check is None
            and setting.is_as_reported
            and (code := attempt.oracles.with_numpy_twins())
        ):
            [attempt] = self.run([(formatted(code), setting.variables)], setting.pins)
            check = self._best_check(attempt, setting) if attempt.outcome.passed else None
        return Shown(attempt, setting, check) if check else None

    def trouble(self, attempt: Attempt, setting: Setting) -> str:
        """Why its failure is not the reported one."""
        return mismatch(attempt.outcome, self.report, is_as_reported=setting.is_as_reported)

    def _best_check(self, attempt: Attempt, setting: Setting) -> Check | None:
        """Of several that fail, one that holds on the newest release is surely about the bug."""
        checks = list(attempt.oracles.failing_checks())
        if len({_subject(check) for check in checks}) > 1:
            [later] = self.run([(attempt.code, setting.variables)], self.on_newest(setting).pins)
            lasting = set(map(_subject, later.oracles.failing_checks()))
            checks.sort(key=lambda check: later.outcome.passed and _subject(check) in lasting)
        return next(iter(checks), None)

    def _repaired(self, attempt: Attempt, setting: Setting) -> Attempt:
        """With the submodules that it uses but never imports."""
        for _ in range(MAX_REPAIRS):
            module = missing_submodule(attempt.outcome)
            if not module or f"import {module}\n" in attempt.code:
                break
            code = with_statements(attempt.code, [f"import {module}"])
            [repaired] = self.run([(code, setting.variables)], setting.pins)
            if (
                repaired.outcome.name == "ModuleNotFoundError"
                and module in repaired.outcome.message
            ):
                break
            attempt = repaired
        return attempt


def _subject(check: Check) -> tuple[int, str, str]:
    return check.spot.statement.lineno, check.spot.text, check.origin
