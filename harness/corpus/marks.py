"""The marks of a trigger: what code that meets a bug shows, beyond the function's name.

marks = ["under grad", "argument out_axes >= 2", "dtype int8 or uint8"]
"""

import ast
import operator
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from harness.basics.errors import suggest


class Kind(StrEnum):
    """A mark's first word."""

    UNDER = "under"
    ARGUMENT = "argument"
    DTYPE = "dtype"
    NUMBER = "number"
    USES = "uses"
    WITH = "with"


_HESSIANS = ("hessian", "filter_hessian")
# For `under`: the functions that apply each transformation, by the last part of their names.
TRANSFORMATIONS = {
    "grad": (
        *("grad", "value_and_grad", "vjp", "jvp", "linearize", "jacobian", "jacfwd", "jacrev"),
        *("filter_grad", "filter_value_and_grad", "filter_vjp", "filter_jvp"),
        *("filter_jacfwd", "filter_jacrev", *_HESSIANS),
    ),
    "hessian": _HESSIANS,
    "jit": ("jit", "pjit", "filter_jit", "pmap", "filter_pmap"),
    "vmap": ("vmap", "filter_vmap", "vectorize"),
    "loop": ("scan", "fori_loop", "while_loop"),
    "checkpoint": ("checkpoint", "remat", "filter_checkpoint"),
    "checkify": ("checkify",),
    "shard_map": ("shard_map",),
}
# For `with`: the words that show each setting, in lower case.
SETTINGS = {
    "several devices": (
        *("mesh", "make_mesh", "namedsharding", "shard_map", "pmap", "filter_pmap"),
        *("xla_force_host_platform_device_count", "jax_num_cpu_devices", "set_host_device_count"),
    ),
    "64-bit mode": ("jax_enable_x64", "enable_x64"),
    "the leak checker": ("checking_leaks", "check_tracer_leaks", "jax_check_tracer_leaks"),
    "jit disabled": ("disable_jit", "jax_disable_jit"),
}
Value = float | str | tuple[()]
ANY_ARGUMENT = "*"
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_EXAMPLES = {
    Kind.UNDER: "under grad",
    Kind.ARGUMENT: "argument axis or 2 < 0",
    Kind.DTYPE: "dtype int8 or uint8",
    Kind.NUMBER: "number > 32768",
    Kind.USES: "uses jump_ts",
    Kind.WITH: "with several devices",
}


@dataclass(frozen=True)
class Mark:
    text: str
    kind: Kind
    # Any one of them is enough.
    names: tuple[str, ...] = ()
    sign: str = ""
    value: Value = 0
    # The arguments to look in. With none, `dtype` and `number` look in all, and `uses` in the file.
    within: tuple[str, ...] = ()

    def accepts(self, literal: object) -> bool:
        """Whether a value that is written in the code passes the mark's comparison."""
        if isinstance(self.value, tuple):
            return (literal == ()) == (self.sign == "==")
        if isinstance(self.value, str):
            return isinstance(literal, str) and _COMPARISONS[self.sign](literal, self.value)
        if not isinstance(literal, int | float):
            return False
        if isinstance(literal, bool) != isinstance(self.value, bool):
            return False
        # By their text, since NaN equals nothing.
        if str(self.value) == "nan":
            return self.sign == "==" and isinstance(literal, float) and str(literal) == "nan"
        return bool(_COMPARISONS[self.sign](literal, self.value))


@cache
def parse_mark(text: str) -> Mark:
    """Reads `KIND NAME or NAME in ARGUMENT SIGN VALUE`. Raises ValueError, with a remedy."""
    before, *comparison = re.split(r"(==|!=|<=|>=|<|>)", text, maxsplit=1)
    before, _, places = " ".join(before.split()).partition(" in ")
    word, _, rest = before.partition(" ")
    within = tuple(places.split(" or ")) if places else ()
    if word.lower() not in list(Kind):
        raise ValueError(f"{text!r} is no kind of mark; {suggest(word, map(str, Kind))}")
    kind, names = Kind(word.lower()), tuple(rest.split(" or ")) if rest else ()
    remedy = f"write one like {_EXAMPLES[kind]!r}."
    if kind is Kind.NUMBER:
        is_whole = bool(comparison) and not names
    else:
        is_whole = bool(names) and (kind is Kind.ARGUMENT or not comparison)
    if not is_whole or (within and kind not in (Kind.DTYPE, Kind.NUMBER, Kind.USES)):
        raise ValueError(f"{text!r} is not a whole mark; {remedy}")
    known = {Kind.UNDER: TRANSFORMATIONS, Kind.WITH: SETTINGS}.get(kind)
    for name in names:
        if known and name not in known:
            raise ValueError(f"{name!r} cannot follow {word!r}; {suggest(name, known)}")
    for name in () if known else (*names, *within):
        is_place = (kind is Kind.ARGUMENT or name in within) and re.fullmatch(r"[1-9]\d?|\*", name)
        if not (is_place or name.isidentifier()):
            raise ValueError(f"{name!r} in {text!r} is not a name; {remedy}")
    if not comparison:
        return Mark(text, kind, names, within=within)
    sign, value = comparison
    return Mark(text, kind, names, sign, _parse_value(value.strip(), remedy), within)


def _parse_value(text: str, remedy: str) -> Value:
    if text in ("inf", "-inf", "nan"):
        return float(text)
    if text == "()":
        return ()
    try:
        value = ast.literal_eval(text[:100])
    except (ValueError, SyntaxError, TypeError):
        value = None
    if not isinstance(value, int | float | str):
        raise ValueError(f"{text!r} is not a number, True, False, () or text in quotes; {remedy}")
    return value
