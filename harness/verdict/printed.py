"""Compares what two runs printed by its values, and not by their spelling. Pure.

`Array(2., dtype=float32, weak_type=True)` and `np.float32(2.0000002)` say the same.
`0.0` and `2e-300` do not, nor do `[1 2]` and `[1. 2.]`.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, reduce

from harness.verdict.outcome import CUT

TOLERANCE = 1e-5
# Of an output that was cut in the middle, this many lines at each end are compared.
END_LINES = 200

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_UNITS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "min": 60.0}
_DURATION = re.compile(
    rf"(?<![\w.])(?P<a>{_NUMBER}) ?(?P<unit>[num\u00b5\u03bc]?s|secs?|seconds?|min)\b"
    rf"|\b(?:elapsed|took|seconds|runtime|duration|wall|latency)\b[^\d\n]{{0,20}}(?P<b>{_NUMBER})"
    r"(?![\d.]* ?[a-z\u00b5\u03bc]*s\b)",
    re.IGNORECASE,
)
_MASKS = (
    (re.compile(r"\b\d{4}-\d\d-\d\d\b|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?"), "TIME"),
    (_DURATION, "TIME"),
    (re.compile(r"(?<![\w.])v?\d+\.\d+\.\d+[\w.+]*"), "VERSION"),
    (re.compile(r"\b0x[0-9a-fA-F]{6,}\b"), "ADDRESS"),
    (
        re.compile(r"\b\w*Device\([^()]*\)|\bTFRT_CPU_\d+|\b(?:cpu|cuda|gpu)(?::\d+|\(id=\d+\))"),
        "DEVICE",
    ),
    (re.compile(r"\S*/site-packages/\S*"), "PATH"),
)
# The lines of jax.print_environment_info(), and Python's own banner.
_ABOUT_THE_MACHINE = re.compile(
    r"(jax|jaxlib|numpy): +\d+\.\d+\.|python: +3\.|jax\.devices \(|device info:|process_count:"
    r"|platform: |(JAX|XLA)_\w+=|.*\d+\.\d+\.\d+ .*\[(GCC|Clang)"
)
_TYPES = r"(?:b?float|u?int|complex)\d+\w*|bool_?"
_TOKEN = re.compile(
    rf"""(?P<spelling>,?\s*weak_type=\w+|\b(?:\w*Array|array|(?:np|numpy)\.str_)\(|\bnp\.(?=True|False))
       | \b(?:np|numpy)\.(?P<scalar>{_TYPES})\(
       | ,\s*(?P<key>dtype|shape)=(?P<stated>\([\d, ]*\)|[\w<>']+)(?=\s*[,)])
       | (?P<number>[-+]?(?:(?<![\w.]){_NUMBER}(?![\d_a-ik-zA-Z])|\b(?:nan|inf)(?=j?\b)))
       | (?P<word>True|False|\w+|\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    # A word or a sign; for a number, "float" or "int".
    kind: str
    number: str = ""
    # What the repr says of the value that ends here, like its dtype. Only some reprs do.
    stated: tuple[tuple[str, str], ...] = ()
    # The numbers of one array share this, since they are steady or not together.
    group: int = 0
    is_steady: bool = True

    def agrees(self, other: "Token") -> bool:
        theirs = dict(other.stated)
        if any(theirs.get(key, value) != value for key, value in self.stated):
            return False
        return self.kind == other.kind and is_close(self.number, other.number)


@dataclass(frozen=True)
class PrintedLine:
    """One printed line, or several where a bracket stays open."""

    text: str
    # Indexes of the output's own lines.
    rows: range
    tokens: tuple[Token, ...]
    # Even its words differ between runs.
    is_erratic: bool = False

    @cached_property
    def wording(self) -> str:
        return "" if self.is_erratic else " ".join("#" if t.number else t.kind for t in self.tokens)

    @property
    def is_steady(self) -> bool:
        return not self.is_erratic and all(token.is_steady for token in self.tokens)

    def agrees(self, other: "PrintedLine") -> bool:
        """Whether a line of the same wording has the same values, and wavers in the same ones."""
        may_be_a_time = bool(re.search(r"\btime\b", self.text, re.IGNORECASE))
        return self.is_erratic or all(
            mine.agrees(theirs)
            if mine.is_steady and theirs.is_steady
            else mine.is_steady == theirs.is_steady or may_be_a_time
            for mine, theirs in zip(self.tokens, other.tokens, strict=True)
        )


@dataclass(frozen=True)
class Printout:
    """What one or more runs in one environment printed."""

    # Of the first run.
    text: str
    lines: tuple[PrintedLine, ...]

    @classmethod
    def of(cls, *texts: str) -> "Printout":
        return reduce(cls.joined, (cls(text, tuple(_lines(text))) for text in texts))

    def joined(self, again: "Printout") -> "Printout":
        """Takes in another run of the same environment. What differs between them is noise."""
        lines: list[PrintedLine] = []
        for is_alike, mine, theirs in self._aligned(again):
            if is_alike:
                lines += map(_joined, mine, theirs)
            elif not (lines and lines[-1].is_erratic):
                lines.append(replace([*mine, *theirs][0], rows=_rows(mine), is_erratic=True))
        return Printout(self.text, tuple(lines))

    def differences(
        self, other: "Printout"
    ) -> Iterator[tuple[Sequence[PrintedLine], Sequence[PrintedLine]]]:
        for is_alike, mine, theirs in self._aligned(other):
            if not is_alike:
                yield mine, theirs
                continue
            yield from (([a], [b]) for a, b in zip(mine, theirs, strict=True) if not a.agrees(b))

    def rows_unlike(self, other: "Printout") -> set[int]:
        return {row for mine, _ in self.differences(other) for line in mine for row in line.rows}

    def ignored(self, other: "Printout") -> list[str]:
        """This one's lines that read otherwise in the other, or between runs, and did not count."""
        counted, theirs = self.rows_unlike(other), set(other.text.split("\n"))
        wavering = {row for line in self.lines if not line.is_steady for row in line.rows}
        return [
            text
            for row, text in enumerate(self.text.split("\n"))
            if text.strip() and row not in counted and (row in wavering or text not in theirs)
        ]

    def shows(self, wanted: str) -> bool:
        """Whether the wanted words and values stand in a line, in that order and side by side."""
        return all(any(_has(line, part) for line in self.lines) for part in _lines(wanted))

    def agrees(self, other: "Printout") -> bool:
        """Whether both have the same values. Not `==`, since closeness is not transitive."""
        return not any(self.differences(other))

    def _aligned(
        self, other: "Printout"
    ) -> Iterator[tuple[bool, Sequence[PrintedLine], Sequence[PrintedLine]]]:
        mine, theirs = ([line.wording for line in each.lines] for each in (self, other))
        if mine == theirs:
            yield True, self.lines, other.lines
            return
        for tag, a, b, c, d in SequenceMatcher(None, mine, theirs).get_opcodes():
            yield tag == "equal", self.lines[a:b], other.lines[c:d]


def is_close(first: str, second: str) -> bool:
    """Whether two numbers agree to their digits. Zero, infinity and NaN equal only their like."""
    if first == second or (first + second).count("nan") == 2:
        return True
    a, b = float(first), float(second)
    if not (a and b and math.isfinite(a) and math.isfinite(b)):
        return repr(a) == repr(b)
    if _is_int(first) and _is_int(second):
        return int(first) == int(second)
    return math.isclose(a, b, rel_tol=max(TOLERANCE, min(_last_digit(first), _last_digit(second))))


def durations(text: str) -> list[tuple[float, str]]:
    """Each time that a text tells, in seconds, with its line."""
    return [
        (float(found["a"] or found["b"]) * _UNITS.get((found["unit"] or "").lower(), 1.0), line)
        for line in text.split("\n")
        for found in _DURATION.finditer(line[:1000])
    ]


def _is_int(number: str) -> bool:
    return number.lstrip("+-").isdigit() and len(number) < 100


def _last_digit(number: str) -> float:
    """What one step of the last printed digit is worth, if there are enough to hold noise."""
    digits = re.sub(r"\D", "", number.lower().partition("e")[0]).lstrip("0")[:17]
    return 1.01 / int(digits) if len(digits) >= 4 else 0.0


def _has(line: PrintedLine, part: PrintedLine) -> bool:
    def fits(mine: Token, wanted: Token) -> bool:
        # Who expects 8 is content with 8.0.
        return mine.agrees(
            replace(wanted, kind=mine.kind) if mine.number and wanted.number else wanted
        )

    size = len(part.tokens)
    spans = (line.tokens[start : start + size] for start in range(len(line.tokens) - size + 1))
    return any(all(map(fits, span, part.tokens)) for span in spans)


def _rows(lines: Sequence[PrintedLine]) -> range:
    return range(lines[0].rows.start, lines[-1].rows.stop) if lines else range(0)


def _joined(line: PrintedLine, again: PrintedLine) -> PrintedLine:
    pairs = zip(line.tokens, again.tokens, strict=False)
    wavering = {a.group for a, b in pairs if a.number and not (b.is_steady and a.agrees(b))}
    tokens = (
        replace(t, is_steady=False) if t.number and t.group in wavering else t for t in line.tokens
    )
    return replace(line, tokens=tuple(tokens))


def _lines(text: str) -> Iterator[PrintedLine]:
    rows = text.split("\n")
    cut = rows.index(CUT) if CUT in rows else None
    start = 0
    while start < len(rows):
        stop, depth = start + 1, _depth(rows[start])
        # An array's further rows are indented.
        while depth > 0 and stop < len(rows) and rows[stop][:1] in ("", " "):
            stop, depth = stop + 1, depth + _depth(rows[stop])
        whole = " ".join(rows[start:stop]).strip()
        is_at_an_end = (
            cut is None
            or start < min(END_LINES, cut - 1)
            or start > max(len(rows) - END_LINES, cut + 1)
        )
        if whole and is_at_an_end and not _ABOUT_THE_MACHINE.match(whole[:300]):
            yield PrintedLine(whole, range(start, stop), tuple(_tokens(whole)))
        start = stop


def _depth(row: str) -> int:
    return sum(map(row.count, "([")) - sum(map(row.count, ")]"))


def _tokens(line: str) -> list[Token]:
    for pattern, name in _MASKS:
        line = pattern.sub(f" {name} ", line)
    tokens: list[Token] = []
    # For each open parenthesis: None if it is the value's own, else what its repr states.
    wrappers: list[list[tuple[str, str]] | None] = []
    brackets = group = 0
    for found in _TOKEN.finditer(line.replace("True_", "True").replace("False_", "False")):
        word, number = found["word"], found["number"]
        if found["scalar"] or (found["spelling"] or "").endswith("("):
            wrappers.append([("dtype", found["scalar"])] if found["scalar"] else [])
        elif found["key"] and wrappers and wrappers[-1] is not None:
            wrappers[-1].append((found["key"], found["stated"]))
        elif found["key"]:
            tokens.append(Token(f"{found['key']}={found['stated']}"))
        elif number:
            if not brackets:
                group += 1
            tokens.append(Token("int" if _is_int(number) else "float", number, group=group))
        elif word == ")" and wrappers and (stated := wrappers.pop()) is not None:
            tokens[-1:] = [replace(token, stated=tuple(stated)) for token in tokens[-1:]]
        elif word and not (word == "," and brackets):
            if word == "(":
                wrappers.append(None)
            elif word == "[":
                group, brackets = (group if brackets else group + 1), brackets + 1
            elif word == "]" and brackets:
                brackets -= 1
            tokens.append(Token(word))
    return tokens
