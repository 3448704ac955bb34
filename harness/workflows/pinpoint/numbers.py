"""Finds why a program's numbers differ between two releases: a computation, or only rounding."""

import math
from dataclasses import dataclass, field, replace

from harness.verdict.outcome import Ending, Outcome
from harness.verdict.printed import Printout
from harness.workflows.pinpoint.model import (
    Cause,
    Conclusion,
    Gap,
    Nudge,
    Pinpointed,
    Recorded,
    SideBySide,
)
from harness.workflows.pinpoint.sides import SIDES, Sides, behaviour_of, distance, told

# So many real differences may turn out not to reach the results.
MOST_PASSES = 3
MOST_NUDGES = 4
MOST_ULPS = 4
# The releases' gap and a nudge's are each one draw, so they agree only in their order of size.
NUDGE_MARGIN = 10
FINITE_DIFFERENCES = "finite differences"


@dataclass(frozen=True)
class _Slopes:
    slopes: list[str] = field(default_factory=list)
    is_at_a_kink: bool = False
    # The function itself differs, and not only its gradient.
    value_differs: bool = False
    wrong: int | None = None


def differs_steadily(sides: Sides, found: Pinpointed, plain: list[Outcome]) -> bool:
    """Runs each side twice more, recorded. False if that already ends the search."""
    traces = [sides.path(f"trace{side}") for side in SIDES]
    first = sides.run(*(sides.job(side, name="record", trace=traces[side]) for side in SIDES))
    second = sides.run(*(sides.job(side, name="record", earlier=traces[side]) for side in SIDES))
    found.behaviours = [behaviour_of(plain[side], first[side], second[side]) for side in SIDES]
    found.recorded = [told(each, Recorded) or Recorded(0, None, [], {}) for each in second]
    printouts = [each.measure for each in found.behaviours if isinstance(each.measure, Printout)]
    compared = printouts[0].compared(printouts[1])
    is_telling = compared.is_telling or not found.behaviours[0].is_alike(found.behaviours[1])
    for side, recorded in enumerate(found.recorded):
        again = Printout.of(first[side].results, second[side].results)
        wavers = again.compared(again).noisy_numbers or first[side].passed != second[side].passed
        if wavers and (recorded.parting or recorded.unseeded or not is_telling):
            found.unsteady.append(side)
    partings = [found.recorded[side].parting for side in found.unsteady]
    # On one side alone, and from the same inputs, that is how uninitialised memory shows.
    if found.unsteady and not (len(partings) == 1 and partings[0] and partings[0].same_inputs):
        found.conclusion = Conclusion.UNSTEADY
    elif not is_telling:
        found.gaps[Gap.PRINTS_NO_RESULT] = ""
    elif found.behaviours[0].agrees(found.behaviours[1]):
        found.conclusion = Conclusion.SAME
    elif unwatched := [side for side in SIDES if not found.recorded[side].calls]:
        found.gaps[Gap.NOT_WATCHED] = second[unwatched[0]].detail
    else:
        return True
    return False


def find_the_cause(sides: Sides, found: Pinpointed) -> None:
    """Runs both side by side, until a difference reaches the results or none is left."""
    for _ in range(MOST_PASSES):
        outcome = sides.run_side_by_side(
            traces=[sides.path(f"trace{side}") for side in SIDES],
            candidates=sides.path("candidates"),
            harmless=[cause.key for cause in found.harmless],
            seconds=sides.seconds_left / 3,
        )
        together = found.side_by_side = told(outcome, SideBySide)
        if together is None or outcome.ending not in (Ending.PASSED, Ending.RAISED, Ending.EXITED):
            found.gaps[Gap.NOT_EXAMINED] = outcome.detail
            return
        ends_as_the_first = found.behaviours[0].agrees(behaviour_of(outcome))
        if together.cause is None:
            _without_a_cause(sides, found, together, ends_as_the_first)
            return
        if not ends_as_the_first:
            found.cause = together.cause
            if together.cause.problem:
                found.gaps[Gap.NOT_EXAMINED] = together.cause.problem
            else:
                found.conclusion = Conclusion.COMPUTATION
            return
        found.harmless.append(together.cause)
    found.gaps[Gap.ONLY_HARMLESS_CAUSES] = ""


def _without_a_cause(
    sides: Sides, found: Pinpointed, together: SideBySide, ends_as_the_first: bool
) -> None:
    if not ends_as_the_first or not together.rounded:
        if together.other_inputs:
            found.gaps[Gap.OTHER_INPUTS] = ""
        else:
            found.gaps[Gap.NO_COUNTERPART if together.first_uncompared else Gap.OUTSIDE_JAX] = ""
        return
    apart, ulps = distance(*found.behaviours), min(max(round(together.ulps), 1), MOST_ULPS)
    for seed in range(MOST_NUDGES):
        [outcome] = sides.run(sides.job(0, name="nudge", keys=together.keys, ulps=ulps, seed=seed))
        # A nudge that breaks the program shows nothing of its numbers.
        is_sound = outcome.passed or outcome.name == "AssertionError"
        moved = distance(found.behaviours[0], behaviour_of(outcome)) if is_sound else 0.0
        found.nudge = Nudge(ulps, apart, max(moved, found.nudge.moved if found.nudge else 0.0))
        if moved >= apart / NUDGE_MARGIN and (math.isfinite(moved) or math.isinf(apart)):
            if together.unfinished_loops:
                found.gaps[Gap.LOOPS_UNFINISHED] = ""
            else:
                found.conclusion = Conclusion.ROUNDING
            return
    found.gaps[Gap.NUDGE_MOVES_LESS] = ""


def judge_the_gradient(sides: Sides, found: Pinpointed, cause: Cause) -> None:
    """Holds both sides' gradients against finite differences."""
    task = {
        "name": "gradients",
        "key": cause.key,
        "at": cause.for_the_probe,
        "gradients": sides.path("gradients"),
        "candidates": sides.path("candidates"),
    }
    # In turn, since the second reads what the first has saved.
    for side in SIDES:
        [outcome] = sides.run(sides.job(side, None, **task, turn=cause.turns[side]))
    slopes = told(outcome, _Slopes) or _Slopes()
    reference = "" if slopes.wrong is None else FINITE_DIFFERENCES
    found.cause = replace(cause, wrong=slopes.wrong, reference=reference, slopes=slopes.slopes)
    if slopes.value_differs:
        found.cause = replace(cause, is_derivative=False)
    if slopes.is_at_a_kink:
        found.gaps[Gap.AT_A_KINK] = ""
