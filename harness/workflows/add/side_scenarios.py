"""Chooses a new case's control and workarounds: those of the possible ones that pass."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.corpus.case import Role
from harness.corpus.user_files.layout import Layout
from harness.intake.controls import SideScenario, derived_controls
from harness.intake.report import BugReport, Variant
from harness.workflows.add.programs import ProgramRun, Reproduction, Runner

MAX_WORKAROUNDS = 3


def passing_side_scenarios(
    runner: Runner, bug: Reproduction, others: Sequence[tuple[Variant, ProgramRun]]
) -> list[SideScenario]:
    """The best control and a few workarounds. `others` are the report's other programs."""

    def run(
        sides: list[SideScenario], pins: Sequence[str]
    ) -> list[tuple[SideScenario, ProgramRun]]:
        runs = runner.run([(side.code or bug.code, side.variables) for side in sides], pins)
        return list(zip(sides, runs, strict=True))

    possible = list(_possible(runner.report, bug, others))
    passing = [side for side, each in run(possible, bug.candidate.pins) if each.outcome.passed]
    if runner.report.text:
        # One that asserts the wrong value passes only for as long as the bug is there.
        asserting = [side for side in passing if "assert" in (side.code or bug.code)]
        later = run(asserting, runner.on_newest(bug.candidate).pins)
        wrong = [side for side, each in later if each.outcome.name == "AssertionError"]
        passing = [side for side in passing if side not in wrong]
    controls = [side for side in passing if side.role is Role.CONTROL]
    workarounds = [side for side in passing if side.role is Role.WORKAROUND][:MAX_WORKAROUNDS]
    numbered = (replace(s, name=f"{s.name}_{n}") for n, s in enumerate(workarounds[1:], 2))
    return [*controls[:1], *workarounds[:1], *numbered]


def _possible(
    report: BugReport, bug: Reproduction, others: Sequence[tuple[Variant, ProgramRun]]
) -> Iterator[SideScenario]:
    """The nearest to the bug come first."""
    variables, own = bug.candidate.variables, bug.run
    derived = derived_controls(bug.code, variables, own.failing_statement)
    if variables:
        yield next(derived)
    if bug.check and (sibling := own.oracles.passing_check(bug.check)):
        code = sibling.written_into(own.code, and_stop=True)
        yield SideScenario("test_the_value_that_is_right", Role.CONTROL, code, variables)
    for variant, run in others:
        if run is not own and (code := _as_a_test(bug, run)):
            if variant.is_advice:
                yield SideScenario("test_workaround", Role.WORKAROUND, code, variables)
            else:
                yield SideScenario("test_the_variant_that_works", Role.CONTROL, code, variables)
    yield from derived
    dropped = {name: value for name, value in report.variables.items() if name not in variables}
    for name, value in {**dropped, **report.advised_variables}.items():
        yield SideScenario("test_workaround", Role.WORKAROUND, "", {**variables, name: value})


def _as_a_test(bug: Reproduction, run: ProgramRun) -> str:
    """The program, if its passing says something. For a wrong value, that takes an assertion."""
    tree = ast.parse(run.code)
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(tree))
    if not run.outcome.passed or Layout(tree).only_defines or not has_call:
        return ""
    if "import *" in run.code or re.search(r"assert (?!not )[\w.]*isnan", run.code):
        return ""
    if bug.failure != "AssertionError" or "assert" in run.code:
        return run.code
    check = run.oracles.same_check(bug.check) if bug.check else None
    return check.written_into(run.code) if check else ""
