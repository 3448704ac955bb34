"""Tells from repeated timings whether one environment is slower than another. Pure.

Amounts of memory are judged in the same way, as timings by `Clock.MEMORY`: more is "slower".
"""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from statistics import median

from harness.basics.patterns import last_group
from harness.verdict.outcome import Outcome
from harness.verdict.printed_times import last_step, printed_times

# Below this a clock's reading is rounding, and a ratio would have no meaning.
SHORTEST = 1e-9
# A time of fewer steps of its last digit than this is mostly rounding.
COARSE_STEPS = 5
# A first compilation takes about this much, and more or less of it with each release.
LEAST_MEGABYTES = 64.0


class Pace(StrEnum):
    SLOWER = "slower"
    FASTER = "faster"
    SAME = "same"
    UNKNOWN = "cannot tell"


class Obstacle(Enum):
    """Why a comparison cannot tell. reports/output_diff.py has the words for each."""

    SCATTER = auto()
    BUSY = auto()
    COARSE = auto()
    TWO_CLOCKS = auto()
    NO_TIME = auto()
    MEMORY_SCATTER = auto()
    # The ends of a stretch differ, though no step between them does.
    GRADUAL_TIME = auto()
    GRADUAL_OUTPUT = auto()
    NO_STEADY_VALUE = auto()


class Clock(StrEnum):
    """Where a timing comes from."""

    METRIC = "metric"
    PRINTED = "printed"
    PROCESS = "process"
    MEMORY = "memory"


@dataclass(frozen=True)
class Timing:
    """The timings of one environment."""

    samples: tuple[float, ...]
    factor: float
    clock: Clock = Clock.PROCESS
    # What one step of the last printed digit is worth.
    step: float = 0.0
    # The line that the time stands in, and those of the printed times that were not used.
    line: str = ""
    other_lines: tuple[str, ...] = ()

    @property
    def median(self) -> float:
        """For a printed zero, the most that it can stand for."""
        return max(median(self.samples), self.step / 2, SHORTEST)

    @property
    def least(self) -> float:
        """The shortest that a run may have taken, before its time was rounded."""
        return max(min(self.samples) - self.step / 2, SHORTEST)

    @property
    def most(self) -> float:
        return max(max(self.samples) + self.step / 2, SHORTEST)

    def joined(self, again: "Timing") -> "Timing":
        # `round` drops trailing zeros, so the finest step is the true one.
        return replace(self, samples=self.samples + again.samples, step=min(self.step, again.step))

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
        return self.after.least / self.before.most

    @property
    def high(self) -> float:
        return self.after.most / self.before.least

    @property
    def pace(self) -> Pace:
        """Slower or faster if every run says so: by the whole factor if busy, else by half."""
        if self.before.clock is not self.after.clock:
            return Pace.UNKNOWN
        factor = self.before.factor
        margin = factor if self.was_busy else factor**0.5
        if self.median >= factor and self.low >= margin:
            return Pace.SLOWER
        if self.median <= 1 / factor and self.high <= 1 / margin:
            return Pace.FASTER
        reach = factor * factor / margin
        is_within = self.before.agrees(self.after) and 1 / reach < self.low and self.high < reach
        return Pace.SAME if is_within and not self._has_a_zero else Pace.UNKNOWN

    @property
    def obstacle(self) -> Obstacle:
        """Why the pace is unknown, where it is."""
        if self.before.clock is not self.after.clock:
            return Obstacle.TWO_CLOCKS
        if self.is_of_memory:
            return Obstacle.MEMORY_SCATTER
        if any(side.step * COARSE_STEPS > side.median for side in (self.before, self.after)):
            return Obstacle.COARSE
        return Obstacle.BUSY if self.was_busy else Obstacle.SCATTER

    @property
    def is_of_memory(self) -> bool:
        return self.before.clock is Clock.MEMORY

    @property
    def _has_a_zero(self) -> bool:
        return not (median(self.before.samples) and median(self.after.samples))


def timing_of(outcome: Outcome, metric: str, factor: float) -> Timing | None:
    """The number that `metric` finds, else the last time that was printed, else the process's."""
    if metric:
        number = last_group(metric, outcome.printed)
        try:
            timing = Timing((float(number),), factor, Clock.METRIC, last_step(number))
        except ValueError:
            return None
    elif told := list(printed_times(outcome.printed)):
        *others, last = told
        lines = tuple(dict.fromkeys(time.line for time in others))
        timing = Timing((last.seconds,), factor, Clock.PRINTED, last.step, last.line, lines)
    else:
        timing = Timing((outcome.duration,), factor)
    return timing if 0 <= timing.samples[0] < 1e200 and timing.step < 1e200 else None


def memory_of(outcome: Outcome, factor: float) -> Timing | None:
    """The megabytes that the run took, counted as no less than LEAST_MEGABYTES."""
    if outcome.memory is None:
        return None
    return Timing((max(outcome.memory / 1e6, LEAST_MEGABYTES),), factor, Clock.MEMORY)
