"""What a comparison of output or time rests on, and what it left out. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from harness.verdict.behaviour import Behaviour
from harness.verdict.printed import Gap, Printout, Uncompared
from harness.verdict.timing import Timing


@dataclass(frozen=True)
class Scope:
    # The fewest printed values that were the same on two neighbouring sides.
    same_values: int = 0
    uncompared: Sequence[Uncompared] = ()
    # With --compare time, one side's timing, which tells what was timed.
    timing: Timing | None = None


def scope_of(states: Sequence[Behaviour]) -> Scope | None:
    """Sums up the comparisons of each side with the next. None if no two were measured."""
    timings = [state.measure for state in states if isinstance(state.measure, Timing)]
    if len(timings) > 1:
        lines = max((timing.other_lines for timing in timings), key=len)
        return Scope(0, [Uncompared(Gap.OTHER_TIME, line) for line in lines], timings[0])
    printouts = [state.measure for state in states if isinstance(state.measure, Printout)]
    comparisons = [before.compared(after) for before, after in pairwise(printouts)]
    if not comparisons:
        return None
    # Each side has its own version and its own draws, and one example of a line is enough.
    examples: dict[tuple[Gap, str], Uncompared] = {}
    for gap in (gap for each in comparisons for gap in each.uncompared):
        examples.setdefault((gap.why, _without_values(gap)), gap)
    return Scope(min(each.same_values for each in comparisons), list(examples.values()))


def _without_values(gap: Uncompared) -> str:
    return " ".join(word for word in gap.line.split() if not any(map(str.isdigit, word)))
