"""The values that a report's words call right: "should be 8", "expected [1. 2.], got ..."."""

import ast
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

# The relative error that "about 3" allows.
ROUGHLY = 0.01
_WANTS = re.compile(
    r"(?:\b(?:should|ought to|must|supposed to|expect(?:ed|s|ing)?)"
    r"(?: (?:it|this|them|both|all|also|clearly|actually|instead|really|to|the|an?|be|is|was|of"
    r"|have|get|see|return|give|print|show|yield|produce|output|equal|evaluate|result|value|answer"
    r"|behaviou?r|exactly|close|near|around|roughly|about|approximately|gradient|derivative|shape|dtype)s?){0,7}"
    r"|\b(?:correct|right|true|exact)(?: (?:value|answer|result|output|gradient|derivative))?"
    r"(?: is|(?=:))"
    r"|\binstead of(?: the (?:expected|correct))?|\brather than"
    r"|\b(?:numpy|scipy|eager)(?: (?:gives|returns|prints)|(?=:)))"
    r"[\s:=~`*\u2248]{1,12}",
    re.IGNORECASE,
)
_WRAPPER = re.compile(r"(?:(?:jnp|np)\.)?(?:\w*[Aa]rray|float\d+|int\d+)\(")
_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)"
_SCALAR = re.compile(
    rf"(?:{_NUMBER}(?:[-+][\d.]+j|j)?|true|false|zero)(?![a-rt-z_\d(]|s\w"
    r"|\.\d|`? ?[-+*/^] ?[\d(]|`? [-+*/] )",
    re.I,
)
_DTYPE = re.compile(r"(?:jnp\.|np\.)?((?:b?float|u?int|complex)\d+)\b(?!\()")
# "should be 2 times faster" wants no 2.
_A_QUANTITY = re.compile(r" ?(?:%|-?[dD]\b|times|x\b|ms\b|seconds|[GM]B|dim|arg|element|bit|or )")


@dataclass(frozen=True)
class Claim:
    # A number, a bool, a tuple, nested lists, or a dtype's name.
    value: Any
    # The words that say so.
    quote: str
    # The relative error that its digits leave open.
    rounding: float


def claims_in(text: str) -> Iterator[Claim]:
    """Each value that the text calls right, but for those in an error message."""
    for found in _WANTS.finditer(text):
        is_an_error = re.match(r".*(Error|Exception)\b", text[: found.start()].rpartition("\n")[2])
        value, written = literal_at(text[found.end() : found.end() + 2000])
        if written and not is_an_error:
            is_rough = re.search(r"close|near|around|roughly|about|approx|[~\u2248]", found[0])
            quote = " ".join((found[0].replace("`", "") + written).split())
            rounding = max(_rounding(written), ROUGHLY if is_rough else 0.0)
            yield Claim(value, quote[:70].rstrip("."), rounding)


def literal_at(text: str) -> tuple[Any, str]:
    """The value that the text starts with, as Python or NumPy prints it, and its spelling."""
    if dtype := _DTYPE.match(text):
        return dtype[1], dtype[0]
    wrapper = _WRAPPER.match(text)
    start = wrapper.end() if wrapper else 0
    scalar = _SCALAR.match(text, start)
    written = scalar[0] if scalar else _bracketed(text[start:])
    if not written or _A_QUANTITY.match(text, start + len(written)):
        return None, ""
    code = re.sub(r"(?<=[\w.\])])\s+(?=[-+]?[\w.\[(])", ", ", written.lower())
    code = re.sub(r"inf(inity)?", "1e999", code).replace("zero", "0").replace("nan", "None")
    try:
        value = ast.literal_eval(code.replace("true", "True").replace("false", "False"))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None, ""
    value = _with_nans(value)
    is_numeric = all(isinstance(each, int | float | complex) for each in flattened(value))
    return (value, written) if is_numeric else (None, "")


def flattened(value: Any) -> list[Any]:
    is_nested = isinstance(value, list | tuple)
    return [leaf for each in value for leaf in flattened(each)] if is_nested else [value]


def numbers_in(text: str) -> list[float]:
    found = re.findall(rf"(?<![\w.]){_NUMBER}(?![\w]|\.\d)", text, re.IGNORECASE)
    return [float(number) for number in found]


def _with_nans(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_with_nans, value))
    return math.nan if value is None else value


def _bracketed(text: str) -> str:
    if not text.startswith(("[", "(")):
        return ""
    depth = 0
    for position, character in enumerate(text):
        depth += {"[": 1, "(": 1, "]": -1, ")": -1}.get(character, 0)
        if not depth:
            return text[: position + 1]
    return ""


def _rounding(written: str) -> float:
    """0.333 is rounded, and 0.5 is taken to be exact."""
    digits = [m.replace(".", "").lstrip("0") for m in re.findall(r"\d*\.\d+", written)]
    return max((1 / int(each[:17]) for each in digits if len(each) >= 3), default=0.0)
