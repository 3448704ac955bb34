"""The leaks found so far, as plain data, with the tracers of one holder grouped."""

from __future__ import annotations

from typing import Any

from .blame import Blame
from .chains import Spelling
from .places import PROBE, Places
from .roots import running_frames
from .tracers import Birth

_MOST_TRACERS_LISTED = 20


def describe(birth: Birth, places: Places) -> dict[str, Any]:
    scope = birth.scope
    is_intermediate = birth.argument is None
    made_at = birth.made_at if is_intermediate else None
    user_line = birth.user_line if is_intermediate and birth.user_line != made_at else None
    return {
        "transformation": scope.transformation,
        "function": scope.function,
        "defined_at": scope.defined_at,
        "argument": birth.argument,
        "aval": _spell_aval(birth.tracer()),
        "made_at": places.line(*made_at) if made_at else None,
        "called_from": places.line(*user_line) if user_line else None,
    }


def current_frames(places: Places) -> list[str]:
    """The stack as `path:function`: the traceback that JAX's own error would have had."""
    codes = [frame.f_code for frame in running_frames()]
    codes = [code for code in codes if places.of_code(code).owner != PROBE]
    return list(dict.fromkeys(f"{places.of_code(code).path}:{code.co_name}" for code in codes))


def _spell_aval(tracer: Any) -> str:
    aval = tracer.aval
    if hasattr(aval, "dtype") and hasattr(aval, "shape"):
        return f"{aval.dtype}[{','.join(map(str, aval.shape))}]"
    return type(aval).__name__


class Findings:
    def __init__(self) -> None:
        self._leaks: dict[tuple[str, str], dict[str, Any]] = {}

    def add(
        self, tracer: dict[str, Any], spelling: Spelling, blame: Blame, frames: list[str]
    ) -> None:
        leak = self._leaks.setdefault(
            (spelling.container, blame.owner),
            {
                **tracer,
                "holder": spelling.chain,
                "owner": blame.owner,
                "owner_at": blame.at,
                "kept_by_jax": blame.is_kept_by_jax,
                "count": 0,
                "tracers": [],
                "frames": frames,
            },
        )
        leak["count"] += 1
        # A function traced again leaks the same value again, which is not worth a second line.
        if tracer not in leak["tracers"] and len(leak["tracers"]) < _MOST_TRACERS_LISTED:
            leak["tracers"].append(tracer)

    def as_data(self) -> list[dict[str, Any]]:
        return list(self._leaks.values())
