"""Chooses a new case's control and workarounds: those of the possible ones that pass."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from harness.corpus.case import Role
from harness.corpus.user_files.layout import Layout
from harness.intake.assertions import Basis
from harness.intake.completion import without_exit_assertion
from harness.intake.controls import SideScenario, derived_controls
from harness.intake.report import Variant
from harness.intake.variations import variations
from harness.verdict.outcome import Ending, Outcome
from harness.workflows.add.flakiness import affordable
from harness.workflows.add.programs import ProgramRun, Runner
from harness.workflows.add.search import Reproduction

MAX_WORKAROUNDS = 3
MAX_VARIATIONS = 8


def passing_side_scenarios(
    runner: Runner, bug: Reproduction, others: Sequence[tuple[Variant, ProgramRun]], repeat: int
) -> list[SideScenario]:
    """The best control and a few workarounds. `others` are the report's other programs.

    Each must pass `repeat` times, so that none passes by the luck of a flaky bug.
    """
    timeout = bug.run.timeout_when_changed

    def run(sides: list[SideScenario], pins: Sequence[str]) -> list[tuple[SideScenario, Outcome]]:
        programs = [(side.code or bug.code, side.variables) for side in sides]
        runs = runner.run(programs, pins, repeat=repeat, timeout=timeout)
        return [(side, each.outcome) for side, each in zip(sides, runs, strict=True)]

    def passing(sides: list[SideScenario]) -> list[SideScenario]:
        passed = [side for side, outcome in run(sides, bug.candidate.pins) if outcome.passed]
        if not runner.report.text:
            return passed
        # One that asserts the wrong value passes only for as long as the bug is there.
        asserting = [side for side in passed if "assert" in (side.code or bug.code)]
        later = run(asserting, runner.on_newest(bug.candidate).pins)
        wrong = [side for side, outcome in later if outcome.name == "AssertionError"]
        return [side for side in passed if side not in wrong]

    given = passing(list(_possible(runner, bug, others)))
    controls = [side for side in given if side.role is Role.CONTROL]
    if not controls and repeat == 1 and bug.run.outcome.ending is not Ending.TIMEOUT:
        found = (side for each in _varied(runner, bug, timeout) for side in passing([each]))
        controls = list(islice(found, 1))
    workarounds = [side for side in given if side.role is Role.WORKAROUND][:MAX_WORKAROUNDS]
    numbered = (replace(s, name=f"{s.name}_{n}") for n, s in enumerate(workarounds[1:], 2))
    return [*controls[:1], *workarounds[:1], *numbered]


def _varied(runner: Runner, bug: Reproduction, timeout: float) -> Iterator[SideScenario]:
    """The bug's program with one thing changed: under its own check, or held to the witness."""
    if "import *" in bug.code:
        return
    variables, check, witness = bug.candidate.variables, bug.check, bug.witness
    most, is_a_value = affordable(bug.run.outcome, MAX_VARIATIONS), bug.failure == "AssertionError"
    # A right value that is written out fits no other input.
    if check is None or check.basis not in (Basis.CLAIM, Basis.OTHER_RUN):
        for name, code in islice(variations(bug.code, inputs_first=is_a_value), most):
            yield SideScenario(name, Role.CONTROL, code, variables)
    if check is None or witness is None or check.basis is Basis.COMPARISON:
        return
    for name, code in islice(variations(bug.run.code, inputs_first=True), most):
        [run] = runner.run([(code, variables)], bug.candidate.pins, timeout=timeout)
        if not run.oracles.has_results or run.outcome.ending is Ending.TIMEOUT:
            continue
        if steady := run.oracles.steady_check(check.shown.number, witness.other_run(runner, code)):
            checked = without_exit_assertion(steady.written_into(code, and_stop=True))
            yield SideScenario(name, Role.CONTROL, checked, variables)


def _possible(
    runner: Runner, bug: Reproduction, others: Sequence[tuple[Variant, ProgramRun]]
) -> Iterator[SideScenario]:
    """The nearest to the bug come first."""
    report, variables, own = runner.report, bug.candidate.variables, bug.run
    derived = derived_controls(bug.code, variables, own.failing_statement)
    if variables:
        yield next(derived)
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
