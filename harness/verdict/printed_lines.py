"""A printed line over repeated runs, and how the lines of two outputs are paired. Pure."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import TypeVar

from harness.verdict.printed_tokens import TokenLine
from harness.verdict.printed_values import Match, Value, unusual_numbers, with_luck_marked

T = TypeVar("T")
# Aligning takes quadratic time. Beyond this many pairs, a stretch counts as one unlike block.
MAX_PAIRS = 1_000_000


@dataclass(frozen=True)
class PrintedLine:
    # As the first run that had it printed it.
    text: str
    # Indexes of the first run's own lines; empty if that run lacked it.
    rows: range
    values: tuple[Value, ...]
    # Only some runs printed it.
    is_erratic: bool = False

    @classmethod
    def of(cls, line: TokenLine) -> "PrintedLine":
        return cls(line.text, line.rows, tuple(Value((token,)) for token in line.tokens))

    @cached_property
    def wording(self) -> tuple[str, ...]:
        return tuple(value.shape for value in self.values)

    @property
    def is_steady(self) -> bool:
        return not self.is_erratic and not any(value.wavers for value in self.values)

    def joined(self, again: "PrintedLine") -> "PrintedLine":
        """Takes in the same line of other runs, value by value."""
        values: list[Value] = []
        for mine, theirs in _facing(self.values, again.values):
            if len(mine) == len(theirs):
                values += map(Value.joined, mine, theirs)
                continue
            stretch = [*mine, *theirs]
            if values and values[-1].is_ragged:
                stretch.insert(0, values.pop())
            readings = tuple(token for value in stretch for token in value.readings)
            values.append(Value(readings, is_ragged=True))
        is_erratic = self.is_erratic or again.is_erratic
        return replace(self, values=with_luck_marked(values), is_erratic=is_erratic)

    def matches(self, other: "PrintedLine") -> Iterator[tuple[Value, Match]]:
        """Each of its values, and how that compares with the same line on another side."""
        both_waver = not (self.is_steady or other.is_steady)
        for mine, theirs in _facing(self.values, other.values):
            if len(mine) == len(theirs):
                yield from ((a, a.match(b)) for a, b in zip(mine, theirs, strict=True))
                continue
            # Random names may break into a different number of words and signs.
            stretch = [*mine, *theirs]
            is_noise = (
                both_waver
                and all(_wavers(name) for name in _names(mine) + _names(theirs))
                and _unusual(mine) == _unusual(theirs)
                and any(value.is_ragged for value in self.values + other.values)
            )
            yield stretch[0], Match.NOISE if is_noise else Match.CHANGED


def paired_lines(
    mine: Sequence[PrintedLine], theirs: Sequence[PrintedLine]
) -> Iterator[tuple[Sequence[PrintedLine], Sequence[PrintedLine]]]:
    """Aligns lines by their wording, and what is left by its length."""
    return aligned(mine, theirs, [lambda line: line.wording, lambda line: len(line.values)])


def aligned(
    mine: Sequence[T], theirs: Sequence[T], keys: Sequence[Callable[[T], Hashable]]
) -> Iterator[tuple[Sequence[T], Sequence[T]]]:
    """Cuts two sequences into facing blocks. Blocks of one length pair off, item by item.

    Each key in turn aligns what the one before it left in blocks of different lengths.
    """
    if len(mine) == len(theirs) or not (mine and theirs and keys):
        yield mine, theirs
        return
    one, other = list(map(keys[0], mine)), list(map(keys[0], theirs))
    start = common_length(one, other)
    end = common_length(one[start:][::-1], other[start:][::-1])
    stop, other_stop = len(one) - end, len(other) - end
    blocks = [(0, stop - start, 0, other_stop - start)]
    if (stop - start) * (other_stop - start) <= MAX_PAIRS:
        matcher = SequenceMatcher(None, one[start:stop], other[start:other_stop])
        blocks = [(a, b, c, d) for _, a, b, c, d in matcher.get_opcodes()]
    yield mine[:start], theirs[:start]
    for a, b, c, d in blocks:
        yield from aligned(mine[start + a : start + b], theirs[start + c : start + d], keys[1:])
    yield mine[stop:], theirs[other_stop:]


def first_values(lines: Sequence[PrintedLine], count: int) -> list[PrintedLine]:
    """The start of an output, up to so many values."""
    kept = []
    for line in lines:
        if count <= 0:
            break
        kept.append(replace(line, values=line.values[:count]))
        count -= len(line.values)
    return kept


def last_values(lines: Sequence[PrintedLine], count: int) -> list[PrintedLine]:
    """The end of an output, back to so many values."""
    kept = []
    for line in reversed(lines):
        if count <= 0:
            break
        kept.append(replace(line, values=line.values[-count:]))
        count -= len(line.values)
    return kept[::-1]


def _facing(
    mine: Sequence[Value], theirs: Sequence[Value]
) -> Iterator[tuple[Sequence[Value], Sequence[Value]]]:
    """Cuts two lines into facing blocks, and never within a name."""
    for own, others in aligned(_names(mine), _names(theirs), [_shape]):
        if len(own) == len(others):
            yield from zip(own, others, strict=True)
        else:
            yield list(chain(*own)), list(chain(*others))


def _names(values: Sequence[Value]) -> list[list[Value]]:
    names: list[list[Value]] = []
    for value in values:
        if names and value.first.is_glued:
            names[-1].append(value)
        else:
            names.append([value])
    return names


def _shape(name: Sequence[Value]) -> tuple[str, ...]:
    return tuple(value.shape for value in name)


def _wavers(name: Sequence[Value]) -> bool:
    return any(value.wavers for value in name)


def _unusual(values: Sequence[Value]) -> set[str]:
    return unusual_numbers([token for value in values for token in value.readings])


def common_length(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    """How long a start the two share."""
    unlike = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))
