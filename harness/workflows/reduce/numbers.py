"""How the numbers in an error's message relate to each other. Pure.

"lengths 8 and 8 differ" is a bug and "lengths 1 and 2 differ" is right, yet one signature fits
both. A smaller program must therefore keep which numbers are equal, larger, a multiple, or zero.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from harness.verdict.signatures import headline

MAX_NUMBERS = 40
# A place in the program moves as lines are taken out. Digits inside a word are no quantity.
_NUMBER = re.compile(
    r"""\S+\.py\S*(?:,?\ line\ \d+)? | \d+(?:\.\d+){2,}
      | (?<![\w.])(?P<number>-?\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?)(?![\w])""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Relations:
    """Those among the numbers of a message's first line that stay the same from run to run."""

    original: Sequence[Fraction]
    steady: Sequence[int]

    @classmethod
    def of(cls, messages: Sequence[str]) -> "Relations":
        """From several runs of the original, so that an id or an address is left out."""
        first, *others = map(_numbers, messages)
        steady = [i for i in range(len(first)) if all(o[i : i + 1] == [first[i]] for o in others)]
        return cls(first, steady)

    def hold_in(self, message: str) -> bool:
        numbers = _numbers(message)
        if not self.steady:
            return True
        if len(numbers) != len(self.original):
            return False
        return self._pattern(numbers) == self._pattern(self.original)

    def _pattern(self, numbers: Sequence[Fraction]) -> list[tuple[bool, ...]]:
        values = [Fraction(0), *(numbers[index] for index in self.steady)]
        return [(a < b, a == b, _divides(a, b), _divides(b, a)) for a, b in combinations(values, 2)]


def _numbers(message: str) -> list[Fraction]:
    found = (each["number"] for each in _NUMBER.finditer(headline(message)[:1000]))
    return [Fraction(text) for text in found if text][:MAX_NUMBERS]


def _divides(part: Fraction, whole: Fraction) -> bool:
    return part != 0 and whole % part == 0
