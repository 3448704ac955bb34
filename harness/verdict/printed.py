"""Compares what two environments printed by its values, and tells what it left out. Pure.

Noise is what differs between the runs of one environment, value by value. Nothing is taken for
noise because of the words beside it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

from harness.verdict.outcome import CUT
from harness.verdict.printed_lines import PrintedLine, first_values, last_values, paired_lines
from harness.verdict.printed_tokens import ELLIPSIS, Kind, Token, is_close, token_lines
from harness.verdict.printed_values import Match, Value, unusual_numbers

# A cut may fall inside a number or a repr, so this many tokens on each side of it are left out.
CUT_MARGIN = 8
# In a shorter text, the mark of a cut is something that the program printed.
SHORTEST_CUT = 1000


class Gap(StrEnum):
    """Why something that was printed was not compared, or not to the letter."""

    NOISE = "noise"
    LABEL = "label"
    CUT = "cut"
    ELIDED = "elided"
    SPELLING = "spelling"
    # With --compare time: a printed time other than the one that was followed.
    OTHER_TIME = "other time"


class Uncompared(NamedTuple):
    why: Gap
    line: str = ""
    # Which of the line's values; empty for all.
    values: tuple[str, ...] = ()


@dataclass
class OutputComparison:
    """What came of comparing one side's output with another's."""

    # The lines of each side that differ.
    differences: list[tuple[Sequence[PrintedLine], Sequence[PrintedLine]]] = field(
        default_factory=list
    )
    # How many numbers, truth values and hex values were the same, and how many lines without any.
    same_values: int = 0
    same_sentences: int = 0
    # Numbers other than times that were left out as noise.
    noisy_numbers: int = 0
    uncompared: list[Uncompared] = field(default_factory=list)

    @property
    def is_telling(self) -> bool:
        """Whether anything of substance was compared. Headings above noise are not."""
        if self.differences or self.same_values:
            return True
        return bool(self.same_sentences) and not self.noisy_numbers

    def add(self, mine: PrintedLine, theirs: PrintedLine) -> None:
        """Compares two lines that stand in the same place."""
        by_match: dict[Match, list[Value]] = {match: [] for match in Match}
        for value, match in mine.matches(theirs):
            by_match[match].append(value)
        same = [value.first for value in by_match[Match.SAME]]
        gaps = [
            Uncompared(why, mine.text, tuple(value.first.text for value in by_match[match]))
            for why, match in ((Gap.NOISE, Match.NOISE), (Gap.LABEL, Match.LABEL))
            if by_match[match]
        ]
        if by_match[Match.CHANGED]:
            self.differences.append(([mine], [theirs]))
        elif not gaps and mine.text != theirs.text and len(mine.text) < SHORTEST_CUT:
            self.uncompared.append(Uncompared(Gap.SPELLING, mine.text))
        if any(token.array and token.text == ELLIPSIS for token in same):
            gaps.append(Uncompared(Gap.ELIDED, mine.text))
        self.uncompared += gaps
        self.same_values += sum(map(_is_a_result, same))
        self.noisy_numbers += sum(
            value.is_number and value.first.kind is not Kind.TIME for value in by_match[Match.NOISE]
        )
        if not gaps and all(token.kind is Kind.WORD for token in same):
            self.same_sentences += any(token.text.isalnum() for token in same)


@dataclass(frozen=True)
class Printout:
    """What one or more runs in one environment printed."""

    # Of the first run.
    text: str
    lines: tuple[PrintedLine, ...]
    # Where the middle was cut out, the lines after the cut. `lines` has those before it.
    tail: tuple[PrintedLine, ...] | None = None
    # The lines of jax.print_environment_info().
    about_the_machine: tuple[PrintedLine, ...] = ()

    @classmethod
    def of(cls, *texts: str) -> "Printout":
        """Reads the outputs of repeated runs."""
        return reduce(cls.joined, map(_read, texts))

    @property
    def all_lines(self) -> tuple[PrintedLine, ...]:
        return self.lines + (self.tail or ())

    def joined(self, again: "Printout") -> "Printout":
        """Takes in another run of the same environment. What differs between them is noise."""
        lines, *tail = (tuple(_joined(*part)) for part in self._common_parts(again))
        return replace(self, lines=lines, tail=tail[0] if tail else None)

    def compared(self, other: "Printout") -> OutputComparison:
        """Compares it with another side, and keeps account of all that could not be compared."""
        found = OutputComparison()
        parts = self._common_parts(other)
        for mine, theirs in parts:
            _compare(mine, theirs, found)
        if len(parts) > 1:
            found.uncompared.append(Uncompared(Gap.CUT))
        own, others = ([line.text for line in each.about_the_machine] for each in (self, other))
        unlike = [text for text in own + others if text not in own or text not in others]
        found.uncompared += [Uncompared(Gap.LABEL, text) for text in unlike]
        return found

    def agrees(self, other: "Printout") -> bool:
        """Whether no difference shows. Not `==`, since closeness is not transitive."""
        return not self.compared(other).differences

    def rows_unlike(self, other: "Printout") -> set[int]:
        """The rows of its text whose values differ on the other side."""
        differences = self.compared(other).differences
        return {row for mine, _ in differences for line in mine for row in line.rows}

    def ignored(self, other: "Printout") -> list[str]:
        """This one's lines that read otherwise in the other, or between runs, and did not count."""
        counted, theirs = self.rows_unlike(other), set(other.text.split("\n"))
        wavering = {row for line in self.all_lines if not line.is_steady for row in line.rows}
        return [
            text
            for row, text in enumerate(self.text.split("\n"))
            if text.strip() and row not in counted and (row in wavering or text not in theirs)
        ]

    def shows(self, wanted: str) -> bool:
        """Whether the wanted words and values stand in a line, in that order and side by side."""
        lines, parts = self.all_lines + self.about_the_machine, _read(wanted)
        return all(
            any(_has(line, part) for line in lines)
            for part in parts.all_lines + parts.about_the_machine
        )

    def _common_parts(
        self, other: "Printout"
    ) -> list[tuple[Sequence[PrintedLine], Sequence[PrintedLine]]]:
        """Both outputs whole; or, if one was cut, as much of their starts and ends as both have."""
        cut = [each for each in (self, other) if each.tail is not None]
        if not cut:
            return [(self.lines, other.lines)]
        start = min(_count_values(each.lines) for each in cut)
        end = min(_count_values(each.tail or ()) for each in cut)
        return [
            (first_values(self.lines, start), first_values(other.lines, start)),
            (last_values(self.all_lines, end), last_values(other.all_lines, end)),
        ]


def _read(text: str) -> Printout:
    rows = text.split("\n")
    cuts = [n for n, row in enumerate(rows) if row == CUT and len(text) >= SHORTEST_CUT]
    machine: list[PrintedLine] = []

    def lines(span: range) -> list[PrintedLine]:
        kept: list[PrintedLine] = []
        for line in token_lines(rows, span):
            (machine if line.is_about_the_machine else kept).append(PrintedLine.of(line))
        return kept

    if not cuts:
        return Printout(text, tuple(lines(range(len(rows)))), None, tuple(machine))
    head, tail = lines(range(cuts[0])), lines(range(cuts[-1] + 1, len(rows)))
    head = first_values(head, _count_values(head) - CUT_MARGIN)
    tail = last_values(tail, _count_values(tail) - CUT_MARGIN)
    return Printout(text, tuple(head), tuple(tail), tuple(machine))


def _count_values(lines: Iterable[PrintedLine]) -> int:
    return sum(len(line.values) for line in lines)


def _joined(lines: Sequence[PrintedLine], again: Sequence[PrintedLine]) -> Iterator[PrintedLine]:
    yield from (line for line in lines if line.is_erratic)
    yield from (replace(line, rows=range(0)) for line in again if line.is_erratic)
    for mine, theirs in paired_lines(_regular(lines), _regular(again)):
        if len(mine) == len(theirs):
            yield from map(PrintedLine.joined, mine, theirs)
        else:
            yield from (replace(line, is_erratic=True) for line in mine)
            yield from (replace(line, is_erratic=True, rows=range(0)) for line in theirs)


def _regular(lines: Sequence[PrintedLine]) -> list[PrintedLine]:
    return [line for line in lines if not line.is_erratic]


def _compare(
    lines: Sequence[PrintedLine], others: Sequence[PrintedLine], found: OutputComparison
) -> None:
    own, foreign = ([line for line in side if line.is_erratic] for side in (lines, others))
    if bool(own) != bool(foreign) or _unusual_in(own) != _unusual_in(foreign):
        found.differences.append((own, foreign))
    else:
        found.uncompared += [Uncompared(Gap.NOISE, line.text) for line in own + foreign]
        found.noisy_numbers += sum(v.is_number for line in own + foreign for v in line.values)
    # Where the number of like lines wavers, one side may have had more of them in all its runs.
    come_and_go = {line.wording for line in own + foreign}
    for mine, theirs in paired_lines(_regular(lines), _regular(others)):
        stretch = [*mine, *theirs]
        if len(mine) == len(theirs):
            for pair in zip(mine, theirs, strict=True):
                found.add(*pair)
        elif all(line.wording in come_and_go for line in stretch) and not _unusual_in(stretch):
            found.uncompared += [Uncompared(Gap.NOISE, line.text) for line in stretch]
        else:
            found.differences.append((mine, theirs))


def _unusual_in(lines: Sequence[PrintedLine]) -> set[str]:
    return unusual_numbers([t for line in lines for value in line.values for t in value.readings])


def _is_a_result(token: Token) -> bool:
    is_hex = token.kind is Kind.WORD and token.text.startswith("0x")
    return token.kind in (Kind.INT, Kind.FLOAT) or is_hex or token.text in ("True", "False")


def _has(line: PrintedLine, part: PrintedLine) -> bool:
    def fits(value: Value, wanted_value: Value) -> bool:
        mine, wanted = value.first, wanted_value.first
        # Who expects 8 is content with 8.0.
        if mine.is_number and wanted.is_number:
            return mine.states_alike(wanted) and is_close(mine.text, wanted.text)
        return mine.states_alike(wanted) and mine.text == wanted.text

    size = len(part.values)
    spans = (line.values[start : start + size] for start in range(len(line.values) - size + 1))
    return any(all(map(fits, span, part.values)) for span in spans)
