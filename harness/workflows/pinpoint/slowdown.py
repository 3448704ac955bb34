"""Finds the computation that takes a program's extra time, and the flag that gives it back."""

from dataclasses import dataclass
from statistics import median

from harness.verdict.outcome import Outcome
from harness.verdict.timing import Clock, Pace, Ratio, timing_of
from harness.workflows.pinpoint.model import (
    Conclusion,
    Gap,
    Pinpointed,
    Place,
    Recorded,
    Remedy,
    Slowdown,
)
from harness.workflows.pinpoint.remedies import Variables, Xla, changed_settings, fewest_settings
from harness.workflows.pinpoint.sides import SIDES, OutOfBudget, Sides, told
from harness.workflows.shared.compare_mode import TURNS, Comparing

PHASES = ("tracing", "compiling", "running")
PROFILES = 2
# A computation is named if it has at least this share of the extra time.
LEAST_SHARE = 0.25


@dataclass(frozen=True, kw_only=True)
class Computation(Place):
    operations: list[str]
    tracing: float
    compiling: float
    running: float
    compilations: int


@dataclass(frozen=True)
class Profile:
    computations: dict[str, Computation]


def find_the_slowdown(
    sides: Sides, found: Pinpointed, comparing: Comparing, plain: list[Outcome]
) -> None:
    """Times both sides in turns, and then each of their computations."""
    if TURNS * sum(outcome.duration for outcome in plain) > sides.seconds_left:
        raise OutOfBudget
    first, second = map(sides.job, SIDES)
    ratio = found.ratio = comparing.ratio(
        sides.session, first, second, first.case.scenarios[0].name
    )
    sides.runs += 2 * TURNS
    if ratio is None or ratio.pace is Pace.UNKNOWN:
        found.gaps[Gap.TIME_UNCLEAR] = ""
        return
    if ratio.pace is Pace.SAME:
        found.conclusion = Conclusion.SAME
        return
    # One at a time, so that they do not slow each other.
    outcomes = [[sides.run(sides.job(s, name="time"))[0] for _ in range(PROFILES)] for s in SIDES]
    profiles = [[told(each, Profile) or Profile({}) for each in its] for its in outcomes]
    found.recorded = [told(its[0], Recorded) or Recorded(0, None, [], {}) for its in outcomes]
    if not all(recorded.calls for recorded in found.recorded):
        found.gaps[Gap.NOT_WATCHED] = ""
        return
    found.slowdown = largest_extra(profiles, ratio)
    if found.slowdown is None:
        found.gaps[Gap.TIME_ELSEWHERE] = ""
    else:
        found.conclusion = Conclusion.SLOWER


def slower_side(ratio: Ratio) -> int:
    return 1 if ratio.pace is Pace.SLOWER else 0


def largest_extra(profiles: list[list[Profile]], ratio: Ratio) -> Slowdown | None:
    """The computation and phase with the most extra time, from the profiles of each side."""
    slow = slower_side(ratio)

    def least(side: int, key: str, fact: str) -> float:
        found = (profile.computations.get(key) for profile in profiles[side])
        return min(getattr(each, fact) if each else 0.0 for each in found)

    extras = [
        (least(slow, key, phase) - least(1 - slow, key, phase), key, phase)
        for key in profiles[slow][0].computations
        for phase in PHASES
    ]
    measured = abs(ratio.after.median - ratio.before.median)
    # The number of --metric may be in any unit.
    if ratio.after.clock is Clock.METRIC:
        measured = sum(max(extra, 0) for extra, _, _ in extras)
    extras = [each for each in extras if each[0] >= LEAST_SHARE * measured > 0]
    # A program that times itself mostly does so after a first call, which compiles.
    running = [each for each in extras if each[2] == "running" and each[0] >= measured / 2]
    if running and ratio.after.clock is not Clock.PROCESS:
        extras = running
    if not extras:
        return None
    _, key, phase = max(extras)
    computation = profiles[slow][0].computations[key]
    return Slowdown(
        user=computation.user,
        library=computation.library,
        name=computation.name,
        operations=computation.operations,
        phase=phase,
        seconds=(least(0, key, phase), least(1, key, phase)),
        compilations=(int(least(0, key, "compilations")), int(least(1, key, "compilations"))),
    )


def restore_the_speed(sides: Sides, found: Pinpointed, comparing: Comparing) -> None:
    """A remedy takes the slower side within the factor of the other, and over half way there."""
    ratio = found.ratio
    assert ratio
    side = slower_side(ratio)
    fast, slow = sorted([ratio.before.median, ratio.after.median])
    enough = min((fast * slow) ** 0.5, fast * comparing.factor)

    def time_with(variables: Variables) -> float | None:
        [outcome] = sides.run(sides.job(side, variables))
        timing = timing_of(outcome, comparing.metric, comparing.factor) if outcome.passed else None
        return timing.median if timing else None

    def helps(variables: Variables) -> bool | None:
        seconds = time_with(variables)
        return None if seconds is None else seconds < (fast * slow) ** 0.5

    def is_verified(variables: Variables) -> bool:
        return bool(variables) and median(time_with(variables) or slow for _ in range(3)) < enough

    xla = Xla(sides, side)
    if is_verified(variables := fewest_settings(changed_settings(found.recorded, side), helps)):
        found.remedy = Remedy(side, variables, is_a_setting=True)
    elif is_verified(variables := xla.fewest_flags(helps)):
        found.remedy = Remedy(side, variables, is_a_setting=False)
    elif found.slowdown and found.slowdown.phase != "tracing":
        variables = xla.fewest_passes(lambda v: sides.job(side, v), helps, found.slowdown.name)
        if is_verified(variables):
            found.remedy = Remedy(side, variables, is_a_setting=False)
    if found.remedy is None:
        found.gaps[Gap.NOTHING_RESTORES] = ""
