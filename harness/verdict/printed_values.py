"""One place in an output over repeated runs, and whether two sides differ there. Pure."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from harness.verdict.printed_times import last_step
from harness.verdict.printed_tokens import Kind, Token

# A wavering number has changed once it lies this many times beyond where it was.
FAR = 100
# A number that wavers within so many steps of its last digit may well round alike in every run.
ROUNDING_STEPS = 3.5


class Match(Enum):
    SAME = auto()
    CHANGED = auto()
    # Neither can be said of these two.
    NOISE = auto()
    LABEL = auto()


class Value(NamedTuple):
    """A number, word or sign, as the runs of one environment printed it."""

    # The first run's token, and each that disagreed with it.
    readings: tuple[Token, ...]
    # It stands for a stretch that had more tokens in some runs than in others.
    is_ragged: bool = False
    # It never changed, but it is also among the draws of its array's wavering elements.
    may_be_luck: bool = False

    @property
    def first(self) -> Token:
        return self.readings[0]

    @property
    def wavers(self) -> bool:
        return self.is_ragged or len(self.readings) > 1

    @property
    def is_number(self) -> bool:
        return not self.is_ragged and all(token.is_number for token in self.readings)

    @property
    def shape(self) -> str:
        """What it is aligned by: a steady word, or else just its sort."""
        if self.is_number:
            return "#"
        if self.wavers or self.first.kind is not Kind.WORD:
            return "*"
        return self.first.text

    def joined(self, again: "Value") -> "Value":
        """Takes in what other runs of the same environment printed here."""
        new = tuple(token for token in again.readings if not self.first.agrees(token))
        return Value(self.readings + new, self.is_ragged or again.is_ragged)

    def match(self, other: "Value") -> Match:
        """How it compares with the same place on another side."""
        if all(token.kind is Kind.LABEL for token in self.readings + other.readings):
            is_same = self.readings == other.readings and not self.wavers
            return Match.SAME if is_same else Match.LABEL
        if not (self.wavers or other.wavers) and self.first.agrees(other.first):
            return Match.SAME
        if unusual_numbers(self.readings) != unusual_numbers(other.readings):
            return Match.CHANGED
        are_numbers = self.is_number and other.is_number
        if are_numbers and _have_parted(self.readings, other.readings):
            return Match.CHANGED
        if (self.wavers or self.may_be_luck) and (other.wavers or other.may_be_luck):
            return Match.NOISE
        # Wavering on one side alone is how uninitialised memory and races show.
        if are_numbers and (self.wavers or other.wavers):
            return (
                Match.NOISE if _may_round_alike(self.readings + other.readings) else Match.CHANGED
            )
        return Match.CHANGED


def with_luck_marked(values: Sequence[Value]) -> tuple[Value, ...]:
    """Marks what may be steady by chance: among many coin flips, some fall alike in every run."""
    draws = {
        (token.array, token.text)
        for value in values
        if value.wavers and not value.is_ragged
        for token in value.readings
        if token.array
    }
    return tuple(
        value._replace(may_be_luck=True)
        if (value.first.array, value.first.text) in draws
        else value
        for value in values
    )


def unusual_numbers(tokens: Sequence[Token]) -> set[str]:
    """Which of nan, inf and -inf are among the tokens."""
    # An id like 12e999 would overflow, so go by the text.
    named = (token for token in tokens if token.is_number and token.text[-1].isalpha())
    return {repr(token.size) for token in named}


def _have_parted(mine: Sequence[Token], theirs: Sequence[Token]) -> bool:
    """Whether two sides' numbers differ by more than their wavering could explain."""
    kinds = {token.kind for token in mine}, {token.kind for token in theirs}
    if kinds[0].isdisjoint(kinds[1]) or not mine[0].states_alike(theirs[0]):
        return True
    one, other = ([t for t in side if math.isfinite(t.size)] for side in (mine, theirs))
    if not (one and other):
        return False
    if _is_far_above(one, other) or _is_far_above(other, one):
        return True
    # Counters and times drift by themselves, however narrow the spread of a few runs.
    if kinds[0] | kinds[1] != {Kind.FLOAT} or min(len(one), len(other)) < 2:
        return False
    low, high = sorted(sorted(token.size for token in side) for side in (one, other))
    gap, spread = high[0] - low[-1], max(low[-1] - low[0], high[-1] - high[0])
    return gap > FAR * spread and gap > abs(high[0]) / FAR


def _is_far_above(large: Sequence[Token], small: Sequence[Token]) -> bool:
    # A printed zero may be anything below its last digit.
    ceiling = max(abs(token.size) or last_step(token.text) * token.scale / 2 for token in small)
    return min(abs(token.size) for token in large) > FAR * ceiling


def _may_round_alike(tokens: Sequence[Token]) -> bool:
    """Whether a side may be steady only because too few digits were printed."""
    if all(token.kind is Kind.TIME for token in tokens):
        return True
    if any(token.array or not math.isfinite(token.size) for token in tokens):
        return False
    sizes, step = [token.size for token in tokens], min(last_step(token.text) for token in tokens)
    return step < 0.5 and max(sizes) - min(sizes) < ROUNDING_STEPS * step
