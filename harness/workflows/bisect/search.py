"""Which points to try next, and what the points tried show. Pure: a point is just an index.

A plain binary search needs one change between two ends that differ. Here a bug may come and go, a
point may not run at all, and a run may be lucky. Take ten points, where `.` passes, `X` fails and
`?` cannot be tested, with the samples 0, 5 and 9:

    point    0 1 2 3 4 5 6 7 8 9
    truth    . . . ? X X X . . .

1. The samples run. 0 and 5 differ, and so do 5 and 9: there are two changes to narrow.
2. Each change is halved (`to_try`). 3 cannot be tested, so the search works inwards from both
   ends, with 2 and then 4. On the other side, 7 passes and 6 fails.
3. Nothing is left to try inside (2, 4) and (6, 7). Those are the changes, and the first says that
   3 lies untested between its sides.
4. Each side runs five times in all (`to_confirm`). A point that fails only sometimes counts as
   failing, and its neighbour must then pass often enough to rule out luck (verdict/chance.py).

If all samples agree, a spread of further points runs before the answer is "no change".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import MEASURING_RUNS, ODDS, STEADY_RUNS, Tally
from harness.verdict.status import Status

# Tries inside a stretch of points that cannot be tested, in search of one that can.
MAX_BLIND_TRIES = 12
MAX_FLAKY_POINTS = 3
EXTRA_SAMPLES = 8
# A search of a flaky scenario weighs many boundaries, and each is a chance to be fooled.
FLAKY_ODDS = 10 * ODDS


@dataclass
class BisectSearch:
    """One scenario's search along `size` points."""

    size: int
    samples: Sequence[int]
    # Take the samples' word for what lies between equal ones, and run no point twice.
    quick: bool = False
    states: dict[int, Behaviour] = field(default_factory=dict)
    tallies: dict[int, Tally] = field(default_factory=dict)
    # The runs of these points disagreed in a way that cannot be followed.
    flaky: set[int] = field(default_factory=set)

    @property
    def evidence(self) -> list[int]:
        return sorted(i for i, s in self.states.items() if s.is_evidence and i not in self.flaky)

    @property
    def is_unsteady(self) -> bool:
        return bool(self.flaky) or any(tally.is_mixed for tally in self.tallies.values())

    @property
    def confirmed(self) -> set[int]:
        return {side for change in self.changes() for side in change} - self.to_confirm()

    @property
    def gave_up(self) -> bool:
        return len(self.flaky) >= MAX_FLAKY_POINTS

    def changes(self) -> list[tuple[int, int]]:
        if self.gave_up:
            return []
        return [
            (a, b) for a, b in pairwise(self.evidence) if not self.states[a].agrees(self.states[b])
        ]

    def to_try(self) -> set[int]:
        """The new points to run next; none once every change is as narrow as it can be."""
        if self.gave_up:
            return set()
        if untried := set(self.samples) - set(self.states):
            return untried
        wanted = {i for before, after in self.changes() for i in self._between(before, after)}
        if evidence := self.evidence:
            # A change may hide between an end that cannot be tested and the nearest that can.
            wanted |= {
                _middle(run) for run in self._gaps(-1, evidence[0]) if run[-1] + 1 in evidence
            }
            wanted |= {
                _middle(run)
                for run in self._gaps(evidence[-1], self.size)
                if run[0] - 1 in evidence
            }
        else:
            wanted = self._towards_a_testable_point()
        if wanted or self.changes() or self.quick:
            return wanted
        # Equal ends prove nothing of what lies between, so look closer before saying "no change".
        spread = {(self.size - 1) * n // (EXTRA_SAMPLES + 1) for n in range(1, EXTRA_SAMPLES + 1)}
        return spread - set(self.states) if len(set(self.samples)) < EXTRA_SAMPLES else set()

    def to_confirm(self) -> set[int]:
        """The sides of changes that must run again before the change is more than luck."""
        if self.quick:
            return set()
        return {point for change in self.changes() for point in self._short_of_runs(change)}

    def record(self, point: int, state: Behaviour) -> None:
        """Takes in one run of a point. A point that fails in some runs counts as failing."""
        is_first = point not in self.states
        first = self.states.setdefault(point, state)
        tally = self.tallies.get(point, Tally()).after(state.status is not Status.PASSED)
        self.tallies[point] = tally
        if state.is_alike(first):
            self.states[point] = first if is_first else first.joined(state)
        else:
            is_pass_and_failure = Status.PASSED in (first.status, state.status)
            if not (is_pass_and_failure and first.is_evidence and state.is_evidence):
                self.flaky.add(point)
            elif first.status is Status.PASSED:
                self.states[point] = state
        if tally.is_mixed and not (tally.runs_to_measure or tally.clean_runs_needed(FLAKY_ODDS)):
            self.flaky.add(point)

    def _short_of_runs(self, change: tuple[int, int]) -> list[int]:
        """The sides that must run again before the change between them is more than luck."""
        if few := [side for side in change if self.tallies[side].runs < STEADY_RUNS]:
            return few
        good, bad = sorted(change, key=lambda side: self.tallies[side].failures)
        if self.tallies[good].failures:
            return []
        if not self.is_unsteady:
            return []
        if self.tallies[bad].runs < MEASURING_RUNS:
            return [bad]
        needed = self.tallies[bad].clean_runs_needed(FLAKY_ODDS) or 0
        return [good] if self.tallies[good].runs < needed else []

    def _towards_a_testable_point(self) -> set[int]:
        """One may lie between two that fail for different reasons, like too old and too new."""
        if len(self.states) >= len(set(self.samples)) + MAX_BLIND_TRIES:
            return set()
        for before, after in reversed(list(pairwise(sorted(self.states)))):
            if after - before > 1 and _reason(self.states[before]) != _reason(self.states[after]):
                return {(before + after) // 2}
        return set()

    def _between(self, before: int, after: int) -> Iterator[int]:
        gaps = self._gaps(before, after)
        # Next to a point that cannot be tested there are likely more, so work from the ends in.
        edges = [gap for gap in gaps if gap[0] == before + 1 or gap[-1] == after - 1]
        tried = sum(before < point < after for point in self.states)
        if candidates := edges or (gaps if tried < MAX_BLIND_TRIES else []):
            yield _middle(max(candidates, key=len))

    def _gaps(self, before: int, after: int) -> list[list[int]]:
        runs = groupby(range(before + 1, after), lambda point: point in self.states)
        return [list(run) for was_tried, run in runs if not was_tried]


def _reason(state: Behaviour) -> str:
    """Why a point cannot be tested, without the versions that this names."""
    return re.sub(r"\d+", "", state.detail)


def _middle(run: Sequence[int]) -> int:
    return run[len(run) // 2]
