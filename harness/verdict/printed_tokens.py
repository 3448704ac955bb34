"""Reads printed text into lines of tokens, without the spelling that releases differ in. Pure.

`Array(2., dtype=float32, weak_type=True)` and `np.float32(2.0000002)` say the same.
`0.0` and `2e-300` do not, nor do `[1 2]` and `[1. 2.]`.
"""

import math
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from harness.verdict.printed_times import NAMES_NO_VALUE, NUMBER, SECONDS_IN, UNIT

TOLERANCE = 1e-5
# What NumPy prints for the middle of a large array.
ELLIPSIS = "..."

# Each is known by its own form alone, and none reaches over a value beside it.
_LABELS = "|".join(
    (
        # Python's own banner.
        r"(?<![\w.])3\.\d+\.\d+\S*\ (?:\|[^|]{1,40}\|\ )?\([^()]{1,80}\)"
        r"\ \[(?:GCC|Clang)[^]]{0,60}\]",
        r"\b\d{4}-\d\d-\d\d(?:[T\ ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?\b",
        r"\b\d\d?:\d\d:\d\d(?:\.\d+)?\b",
        r"(?<![\w.])v?\d+\.\d+\.\d+(?:[.+]?[a-z]\w*|\+\w+|\.\d+)*",
        r"(?<=\ at\ )0x[0-9a-fA-F]+(?=[>;,])",
        r"\b\w*Device\(id=\d+[^()]{0,80}\)|\bTFRT_CPU_\d+|\b(?:cpu|cuda|gpu)(?::\d\b(?!\.\d)|\(id=\d+\))",
        r"(?<![\w./-])[\w./-]*/site-packages/[\w./-]*",
    )
)
# The lines of jax.print_environment_info(), of which releases print different ones.
_ABOUT_THE_MACHINE = re.compile(
    r"(jax|jaxlib|numpy): +\d+\.\d+\.\d\S*|python: +3\.\d+\.\d.*\]"
    r"|jax\.devices \(\d+ total[^:]*: \S.*"
    r'|device info: [^,]*-\d+(, \d+ local devices"?)?|process_count: \d+'
    r"|platform: uname_result\(.*\)|(JAX|XLA)_[A-Z0-9_]+=\S*( --\S+)*"
)
_INSIDE_A_NAME = re.compile(r"(?<=[\w./+-])[\w./+-]")
_TYPES = r"(?:b?float|u?int|complex)\d+\w*|bool_?"
_TOKEN = re.compile(
    rf"""(?P<label>{_LABELS})
       | (?P<spelling>,?\ ?weak_type=\w+|\b(?:\w*Array|array|(?:np|numpy)\.str_)\(
                    |\bnp\.(?=True|False))
       | \b(?:np|numpy)\.(?P<scalar>{_TYPES})\(
       | ,\s*(?P<key>dtype|shape)=(?P<stated>\([\d, ]*\)|[\w<>']+)(?=\s*[,)])
       | (?P<id>\b[0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}\b)
       | (?<![\w.])(?P<time>{NUMBER})\ ?(?P<unit>{UNIT}){NAMES_NO_VALUE}
       | (?P<number>[-+]?(?:(?<![\w.])(?:\d+\.\d+(?:[eE][-+]?\d+)?|{NUMBER}(?![\d_a-ik-zA-Z]))
                          |\b(?:nan|NaN|inf|Infinity)(?=j?\b)))
       | (?P<word>True|False|\w+|\.\.\.|\S)""",
    re.VERBOSE,
)


class Kind(Enum):
    # Also a sign, or a hex value.
    WORD = auto()
    INT = auto()
    FLOAT = auto()
    # A number with a unit of time, and that unit.
    TIME = auto()
    UNIT = auto()
    # A version, date, device, address or path: it tells where a program ran, not what it found.
    LABEL = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    # What the repr says of the value that ends here, like its dtype. Only some reprs do.
    stated: tuple[tuple[str, str], ...] = ()
    # Which of its line's arrays it stands in, from 1.
    array: int = 0
    # Of a time, the seconds in its unit.
    scale: float = 1.0
    # It goes on with the name that the token before it is part of, as in `run-7/a`.
    is_glued: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.INT, Kind.FLOAT, Kind.TIME)

    @property
    def size(self) -> float:
        return float(self.text) * self.scale

    def states_alike(self, other: "Token") -> bool:
        """Whether the dtypes and shapes agree, as far as both reprs give them."""
        theirs = dict(other.stated)
        return all(theirs.get(key, value) == value for key, value in self.stated)

    def agrees(self, other: "Token") -> bool:
        """Whether both say the same, in whatever spelling."""
        if self.kind is not other.kind or not self.states_alike(other):
            return False
        if self.scale != other.scale:
            return math.isclose(self.size, other.size, rel_tol=TOLERANCE)
        if self.is_number:
            return is_close(self.text, other.text)
        return self.kind is Kind.UNIT or self.text == other.text


class TokenLine(NamedTuple):
    """One printed line, or several where a bracket stays open."""

    text: str
    # Indexes of the output's own lines.
    rows: range
    tokens: tuple[Token, ...]

    @property
    def is_about_the_machine(self) -> bool:
        return len(self.text) < 1000 and bool(_ABOUT_THE_MACHINE.fullmatch(self.text))


def token_lines(rows: Sequence[str], span: range) -> Iterator[TokenLine]:
    """Reads the rows of an output that `span` names. Empty ones are left out."""
    start = span.start
    while start < span.stop:
        stop, depth = start + 1, _depth(rows[start])
        # An array's further rows are indented.
        while depth > 0 and stop < span.stop and rows[stop][:1] in ("", " "):
            stop, depth = stop + 1, depth + _depth(rows[stop])
        if whole := " ".join(rows[start:stop]).strip():
            yield TokenLine(whole, range(start, stop), tuple(_tokens(whole)))
        start = stop


def is_close(first: str, second: str) -> bool:
    """Whether two numbers agree to their digits. Zero, infinity and NaN equal only their like."""
    if first == second:
        return True
    if _is_int(first) and _is_int(second):
        # As text, since one may be too long for `int` and for `float`.
        return _plain_int(first) == _plain_int(second)
    a, b = float(first), float(second)
    if not (a and b and math.isfinite(a) and math.isfinite(b)):
        return repr(a) == repr(b)
    return math.isclose(a, b, rel_tol=max(TOLERANCE, min(_last_digit(first), _last_digit(second))))


def _is_int(number: str) -> bool:
    return number.lstrip("+-").isdigit()


def _plain_int(number: str) -> tuple[bool, str]:
    return number.startswith("-"), number.lstrip("+-0")


def _last_digit(number: str) -> float:
    """What one step of the last printed digit is worth, if there are enough to hold noise."""
    # NumPy's `1000.` is exact.
    if number.endswith("."):
        return 0.0
    digits = re.sub(r"[^0-9]", "", number.lower().partition("e")[0]).lstrip("0")[:17]
    return 1.01 / int(digits) if len(digits) >= 4 else 0.0


def _depth(row: str) -> int:
    return sum(map(row.count, "([")) - sum(map(row.count, ")]"))


def _tokens(line: str) -> list[Token]:
    tokens: list[Token] = []
    # For each open parenthesis: None if it is the value's own, else what its repr states.
    wrappers: list[list[tuple[str, str]] | None] = []
    brackets = arrays = 0
    line = re.sub(r"\b(True|False)_\b", r"\1", line)
    for found in _TOKEN.finditer(line):
        word, number = found["word"] or found["id"], found["number"]
        array = arrays if brackets else 0
        glued = bool(_INSIDE_A_NAME.match(line, found.start()))
        if found["label"]:
            tokens.append(Token(Kind.LABEL, found["label"]))
        elif found["scalar"] or (found["spelling"] or "").endswith("("):
            wrappers.append([("dtype", found["scalar"])] if found["scalar"] else [])
        elif found["key"] and wrappers and wrappers[-1] is not None:
            wrappers[-1].append((found["key"], found["stated"]))
        elif found["key"]:
            tokens.append(Token(Kind.WORD, f"{found['key']}={found['stated']}"))
        elif found["time"]:
            tokens.append(Token(Kind.TIME, found["time"], scale=SECONDS_IN[found["unit"]]))
            tokens.append(Token(Kind.UNIT, found["unit"]))
        elif number:
            kind = Kind.INT if _is_int(number) else Kind.FLOAT
            tokens.append(Token(kind, number, array=array, is_glued=glued))
        elif word == ")" and wrappers and (stated := wrappers.pop()) is not None:
            tokens[-1:] = [token._replace(stated=tuple(stated)) for token in tokens[-1:]]
        elif word and word != ",":
            if word == "(":
                wrappers.append(None)
            elif word == "[":
                arrays, brackets = (arrays if brackets else arrays + 1), brackets + 1
            elif word == "]" and brackets:
                brackets -= 1
            tokens.append(Token(Kind.WORD, word, array=array, is_glued=glued))
    return tokens
