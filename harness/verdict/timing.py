"""Tells from repeated timings whether one environment is slower than another. Pure."""

import re
from dataclasses import dataclass
from enum import StrEnum
from statistics import median

from harness.basics.patterns import last_group
from harness.verdict.outcome import Outcome
from harness.verdict.printed import durations

# Below this a clock's reading is rounding, and a ratio would have no meaning.
SHORTEST = 1e-9


class Pace(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    SAME = "same"
    UNKNOWN = "cannot tell"


@dataclass(frozen=True)
class Timing:
    """The timings of one environment."""

    samples: tuple[float, ...]
    factor: float
    # What was timed, in words.
    source: str = ""

    @property
    def median(self) -> float:
        return median(self.samples)

    def joined(self, again: "Timing") -> "Timing":
        return Timing(self.samples + again.samples, self.factor, self.source)

    def agrees(self, other: "Timing") -> bool:
        """Whether the medians lie within the factor. Not `==`, since that is not transitive."""
        return 1 / self.factor < other.median / self.median < self.factor


@dataclass(frozen=True)
class Ratio:
    """The later side's time over the earlier one's, from runs that took turns."""

    before: Timing
    after: Timing
    # Other programs were using the processors meanwhile.
    was_busy: bool = False

    @property
    def median(self) -> float:
        return self.after.median / self.before.median

    @property
    def low(self) -> float:
        return min(self.after.samples) / max(self.before.samples)

    @property
    def high(self) -> float:
        return max(self.after.samples) / min(self.before.samples)

    @property
    def pace(self) -> Pace:
        """Slower or faster if every run says so: by the whole factor if busy, else by half."""
        factor = self.before.factor
        margin = factor if self.was_busy else factor**0.5
        if self.median >= factor and self.low >= margin:
            return Pace.SLOWER
        if self.median <= 1 / factor and self.high <= 1 / margin:
            return Pace.FASTER
        reach = factor * factor / margin
        is_within = self.before.agrees(self.after) and 1 / reach < self.low and self.high < reach
        return Pace.SAME if is_within else Pace.UNKNOWN


def timing_of(outcome: Outcome, metric: str, factor: float) -> Timing | None:
    """The number that `metric` finds, else the last time that was printed, else the process's."""
    if metric:
        try:
            seconds, source = float(last_group(metric, outcome.printed)), "the number of --metric"
        except ValueError:
            return None
    elif told := durations(outcome.printed) or _called_time(outcome.printed):
        seconds, source = told[-1][0], f"the printed time in {told[-1][1].strip()[:80]!r}"
    else:
        seconds, source = outcome.duration, "the whole process, with its imports"
    return Timing((max(seconds, SHORTEST),), factor, source) if 0 <= seconds < 1e300 else None


def _called_time(text: str) -> list[tuple[float, str]]:
    found = re.finditer(r"(?im)^.{0,60}\btime\b[^\d\n]{0,20}(\d+\.\d+(?:e-?\d+)?)\s*$", text)
    return [(float(each[1]), each[0]) for each in found]
