"""How many clean runs it takes before a pass is more than luck. Pure."""

from dataclasses import dataclass
from math import comb

# The failing side runs this often, and MEASURING_RUNS times if it does not fail every time.
STEADY_RUNS = 5
MEASURING_RUNS = 20
MOST_RUNS = 100
# Two sides that fail equally often are called different less than once in this many tries.
ODDS = 250


@dataclass(frozen=True)
class Tally:
    failures: int = 0
    runs: int = 0

    def after(self, failed: bool) -> "Tally":
        return Tally(self.failures + 1 if failed else self.failures, self.runs + 1)

    @property
    def is_mixed(self) -> bool:
        return 0 < self.failures < self.runs

    @property
    def runs_to_measure(self) -> int:
        """How many more it takes to know how often this side fails."""
        return max((MEASURING_RUNS if self.is_mixed else STEADY_RUNS) - self.runs, 0)

    def clean_runs_needed(self, odds: int = ODDS) -> int | None:
        """The other side's passes that rule out luck, by Fisher's test. None if too many."""
        least = comb(self.runs, self.failures) * odds
        counts = range(1, MOST_RUNS + 1)
        return next((n for n in counts if comb(self.runs + n, self.failures) >= least), None)

    def __str__(self) -> str:
        return f"{self.failures} of {self.runs}"
