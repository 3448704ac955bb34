"""Writes the assertion that a report left out, in place of the line that shows the value."""

import cmath
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from harness.intake.claims import flattened
from harness.intake.completion import with_imports
from harness.intake.observations import ShownExpression, Value

TOLERANCE = 1e-4
# A residual below this is as good as zero.
NOISE = 1e-5
MAX_LITERAL = 50


class Basis(Enum):
    """What ties a difference between two runs to the report, the surest first."""

    CLAIM = auto()
    TWIN = auto()
    COMPARISON = auto()
    NAN = auto()
    OTHER_RUN = auto()


@dataclass(frozen=True)
class Assertion:
    """An assertion about `got`, the value of a shown expression."""

    shown: ShownExpression
    code: str
    # Where the right value came from, in words.
    origin: str
    basis: Basis
    # The expression whose value is `want`, if the assertion compares two.
    twin: ShownExpression | None = None

    def written_into(self, program: str, *, and_stop: bool = False) -> str:
        """The program with this assertion. `and_stop` leaves out what follows a top-level one."""
        named = [("got", self.shown), *([("want", self.twin)] if self.twin else [])]
        taken = set(re.findall(r"\w+", program))
        names = {n: n if n not in taken or s.text == n else f"{n}_value" for n, s in named}
        code = re.sub(r"\b(got|want)\b", lambda found: names.get(found[0], found[0]), self.code)
        if re.search(r"^(from jax import numpy|import jax\.numpy) as np\b", program, re.MULTILINE):
            code = re.sub(r"(?<![\w.])np\.(?=testing|all|sign|shape|is)", "numpy.", code)
        lines = program.split("\n")
        statements = sorted({shown.statement for _, shown in named}, key=lambda s: -s.lineno)
        for statement in statements:
            new = [
                f"{names[n]} = {s.text}"
                for n, s in named
                if s.statement is statement and s.text != names[n]
            ]
            is_last = statement is statements[0]
            if is_last:
                new += [f"# The right value comes from {self.origin}."[:94], *code.split("\n")]
            is_cut = is_last and and_stop and not statement.col_offset
            stop = None if is_cut else statement.end_lineno
            lines[statement.lineno - 1 : stop] = [
                " " * statement.col_offset + n for n in new or ["pass"]
            ]
        return with_imports("\n".join(lines))


def equals_check(
    shown: ShownExpression,
    seen: Value,
    right: Any,
    origin: str,
    basis: Basis,
    rounding: float = 0.0,
) -> Assertion:
    """Asserts that the value is `right`: a literal, a shape or a dtype's name."""
    name, literal = name_of(shown), _literal(right)
    if isinstance(right, str):
        got = "str(got.dtype)" if seen.items is not None else "str(got)"
        return Assertion(
            shown,
            _assert(f"{got} == {literal}", f"{name} is {{{got}}}, not {right}"),
            origin,
            basis,
        )
    if isinstance(right, tuple):
        got = "tuple(got)" if seen.kind == "tuple" else "got.shape"
        return Assertion(
            shown,
            _assert(f"{got} == {literal}", f"{name} has {{{got}}}, not {right}"),
            origin,
            basis,
        )
    tolerance = max(TOLERANCE, rounding)
    is_real = isinstance(right, int | float) and math.isfinite(right)
    if seen.shape == () and is_real and "complex" not in (seen.dtype or ""):
        is_whole = isinstance(right, bool) or re.match("u?int|bool", seen.dtype or "")
        margin = (
            f"rel_tol={tolerance:.1g}" if right else f"abs_tol={_near_zero(seen, rounding):.1g}"
        )
        test = f"got == {literal}" if is_whole else f"math.isclose(got, {literal}, {margin})"
        return Assertion(shown, _assert(test, f"{name} is {{got}}, not {right}"), origin, basis)
    margin = f", atol={_near_zero(seen, rounding):.1g}" if 0 in flattened(right) else ""
    return Assertion(
        shown, _allclose(literal, f"rtol={tolerance:.1g}{margin}", name), origin, basis
    )


def literal_check(
    shown: ShownExpression, seen: Value, right: Value, origin: str
) -> Assertion | None:
    """Asserts the `right` value as a literal. None if it is too long to write out."""
    if right.items is None or seen.items is None:
        return None
    rounding = seen.tolerance
    if right.kind == "tuple" and all(type(item) is int for item in right.items):
        value: Any = tuple(right.items)
    elif seen.shape != right.shape:
        value = right.shape
    elif not 0 < math.prod(right.shape or ()) <= MAX_LITERAL:
        return None
    else:
        # What is next to nothing beside the rest is a residual, whose digits no release keeps.
        sizes = [abs(item) for item in (*seen.items, *right.items) if cmath.isfinite(item)]
        floor = min(max(sizes, default=0.0) * TOLERANCE, NOISE)
        items = [item * 0 if abs(item) < floor else _short(item) for item in right.items]
        value = _nested(items, right.shape or ())
    return equals_check(shown, seen, value, origin, Basis.OTHER_RUN, rounding)


def twin_check(
    shown: ShownExpression, twin: ShownExpression, want: Value, tolerance: float, aspect: str
) -> Assertion:
    """Asserts that two values agree in an `aspect`: "values", "signs", "shape" or "dtype"."""
    name, origin = name_of(shown), f"its twin, {name_of(twin, 'in the same code')}"
    sizes = [abs(item) for item in want.items or () if cmath.isfinite(item)]
    margin = f", atol={max(sizes) * 1e-6:.1g}" if len(sizes) > 1 and max(sizes) else ""
    dtype = "" if want.items is None else ".dtype"
    code = {
        "values": _allclose("want", f"rtol={tolerance:g}{margin}", name),
        "signs": _assert("np.all(np.signbit(got) == np.signbit(want))", f"{name} has another sign"),
        "shape": _assert("np.shape(got) == np.shape(want)", f"{name} has shape {{np.shape(got)}}"),
        "dtype": _assert(f"got{dtype} == want{dtype}", f"{name} has another dtype"),
    }[aspect]
    return Assertion(shown, code, origin, Basis.TWIN, twin)


def truth_check(
    shown: ShownExpression, test: str, complaint: str, origin: str, basis: Basis
) -> Assertion:
    """Asserts `test`, an expression in `got`, with the complaint as its message."""
    return Assertion(shown, _assert(test, f"{name_of(shown)} {complaint}"), origin, basis)


def are_close(
    got: Sequence[Any], want: Sequence[Any], tolerance: float, margin: float = 0.0
) -> bool:
    """Whether the elements agree. NaNs do, and one wanted number stands for every element."""
    pairs = zip(got, list(want) * len(got) if len(want) == 1 else want, strict=False)
    return all(
        (a != a and b != b) or cmath.isclose(a, b, rel_tol=tolerance, abs_tol=margin)
        for a, b in pairs
    )


def name_of(shown: ShownExpression, nameless: str = "the result") -> str:
    """A short name for the value, which is safe inside a string or a comment."""
    text = shown.text
    if len(text) > 40:
        # The function says more than a label like "jax", and the signature is made of this.
        called = re.match(r"(?:(?:float|int|np\.asarray)\()*([\w.]+)\(", text)
        text = f"{called[1]}(...)" if called else shown.label.strip(" :=") or nameless
    return (
        re.sub(r"[^\w .,()\[\]=*+/<>-]|\b(got|want)\b", "", text, flags=re.ASCII)[:40] or nameless
    )


def _near_zero(seen: Value, rounding: float) -> float:
    """Small enough that the wrong value does not count as zero."""
    sizes = [abs(item) for item in seen.items or () if item and cmath.isfinite(item)]
    return min(max(1e-6, rounding), max(sizes, default=1.0) / 10)


def _short(item: Any) -> Any:
    return float(f"{item:.7g}") if isinstance(item, float) else item


def _nested(items: list[Any], shape: Sequence[int]) -> Any:
    if not shape:
        return items[0]
    size = math.prod(shape[1:])
    return [_nested(items[n * size : (n + 1) * size], shape[1:]) for n in range(shape[0])]


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, complex) and not cmath.isfinite(value):
        return f"complex({_literal(value.real)}, {_literal(value.imag)})"
    return re.sub(r"\b(nan|inf)\b", r"math.\1", repr(value))


def _assert(test: str, message: str) -> str:
    prefix = "f" if "{" in message else ""
    return f'assert {test}, {prefix}"{message}"'


def _allclose(want: str, margins: str, name: str) -> str:
    return f'np.testing.assert_allclose(got, {want}, {margins}, err_msg="wrong value of {name}")'
