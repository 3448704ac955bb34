"""Chooses which JAX release to run next in a row of the table, so that few runs find its edges.

A row is one library release against every JAX release. With `+` for works, `x` for fails, and `.`
for not run, a row of 12 whose library came out beside JAX release 4 goes like this:

    ....+.......    the JAX of its day, which is the likeliest to work
    +...+......x    both ends
    +...+..+x..x    the edge between 4 and 11: first where the next row has one, else by halving
    +.+.+..+x..x    a sample in a long stretch, as one release can break it and the next mend it

Every cell that is left lies between two runs that ended alike, and is inferred to end so too.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

# By the index of a JAX release, how the run ended. Only equality matters.
Row = Mapping[int, Hashable]
# The most cells in a row that are inferred with no run among them.
LONGEST_WORKING_GAP = 11
LONGEST_FAILING_GAP = 22


@dataclass(frozen=True)
class Clues:
    """What suggests where to look. A wrong clue costs runs, and changes no result."""

    # The JAX release that was the newest when the library's came out.
    of_its_day: int
    # How a run ends when all works.
    working: Hashable
    # The rows of the library's releases just before and after this one.
    neighbours: Sequence[Row] = ()
    # Each index at which the library's metadata starts or stops allowing JAX.
    declared_edges: Sequence[int] = ()
    # How often each JAX release has been run in the library's rows.
    runs_by_column: Mapping[int, int] | None = None


def next_run(row: Row, width: int, clues: Clues) -> int | None:
    """The index of the JAX release to run next; None when the row is complete."""
    if not row:
        return clues.of_its_day
    for end in (width - 1, 0):
        if end not in row:
            return end
    gaps = [(low, high) for low, high in pairwise(sorted(row)) if high - low > 1]
    for low, high in gaps:
        if row[low] != row[high]:
            return _towards_the_edge(low, high, clues)
    for low, high in gaps:
        if (index := _where_a_neighbour_differs(low, high, row[low], clues)) is not None:
            return index
    for low, high in gaps:
        longest = LONGEST_WORKING_GAP if row[low] == clues.working else LONGEST_FAILING_GAP
        if high - low - 1 > longest:
            return _sample(low, high, clues)
    return None


def _towards_the_edge(low: int, high: int, clues: Clues) -> int:
    likely = [*clues.declared_edges, *(edge for row in clues.neighbours for edge in _edges(row))]
    for edge in likely:
        if low < edge <= high:
            return edge if edge < high else edge - 1
    return (low + high) // 2


def _edges(row: Row) -> list[int]:
    """Each index whose run ended otherwise than that of the release just before."""
    return [index for index in sorted(row) if index - 1 in row and row[index - 1] != row[index]]


def _where_a_neighbour_differs(low: int, high: int, ending: Hashable, clues: Clues) -> int | None:
    """A release in the gap at which a neighbour has a stretch that lies wholly inside the gap."""
    for row in clues.neighbours:
        for start, after in pairwise(_edges(row)):
            if low < start and after <= high and row[start] != ending:
                return start
    return None


def _sample(low: int, high: int, clues: Clues) -> int:
    """Of the gap's middle half, the release that the library's other rows have run least."""
    runs, quarter = Counter(clues.runs_by_column), (high - low) // 4
    middle_half = range(low + max(quarter, 1), high - max(quarter, 1) + 1)
    return min(middle_half, key=lambda index: (runs[index], abs(2 * index - low - high)))
