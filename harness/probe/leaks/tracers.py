"""A record of every trace and live tracer that keeps none of them alive."""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .places import USER, SourceFiles

# A line of the user's further away than this says little about a value, and costs time to find.
_FRAMES_TO_SEARCH = 80
_ENTRY_POINTS = {
    ("pjit.py", "cache_miss"): "jit",
    ("pjit.py", "_infer_params"): "jit",
    ("pjit.py", "common_infer_params"): "jit",
    ("api.py", "f_jitted"): "jit",
    ("api.py", "value_and_grad_f"): "grad",
    ("api.py", "vjp"): "vjp",
    ("api.py", "_vjp"): "vjp",
    ("api.py", "_jvp"): "jvp",
    ("api.py", "linearize"): "linearize",
    ("api.py", "vmap_f"): "vmap",
    ("api.py", "eval_shape"): "eval_shape",
    ("api.py", "make_jaxpr_f"): "make_jaxpr",
    ("pxla.py", "parallel_callable"): "pmap",
    ("pmap.py", "wrapped"): "pmap",
    ("shard_map.py", "wrapped"): "shard_map",
    ("loops.py", "scan"): "scan",
    ("loops.py", "while_loop"): "while_loop",
    ("loops.py", "fori_loop"): "fori_loop",
    ("conditionals.py", "cond"): "cond",
    ("conditionals.py", "_cond"): "cond",
    ("conditionals.py", "switch"): "switch",
    ("ad_checkpoint.py", "fun_remat"): "checkpoint",
    ("custom_derivatives.py", "closure_convert"): "closure_convert",
    ("custom_derivatives.py", "__call__"): "custom_derivative",
    ("checkify.py", "checked_fun"): "checkify",
}
# JAX builds some transformations out of others; a person knows the outer name.
_BUILT_ON = {
    "grad": ("vjp",),
    "eval_shape": ("jit",),
    "make_jaxpr": ("jit",),
    "pmap": ("jit", "shard_map"),
    "fori_loop": ("scan", "while_loop"),
}


@dataclass(eq=False)
class Scope:
    """One trace: one run of a function under one transformation."""

    serial: int
    transformation: str | None
    entry_frame_id: int
    thread: int
    function: str | None = None
    defined_at: str | None = None
    name_quality: int = 0
    is_computing: bool = False
    births: dict[int, Birth] = field(default_factory=dict)


@dataclass(eq=False)
class Birth:
    """What is known of one tracer."""

    serial: int
    scope: Scope
    tracer: weakref.ref[Any]
    made_at: tuple[CodeType, int] | None
    user_line: tuple[CodeType, int] | None
    argument: str | None = None
    # The first traced function to close over it, which makes it a constant of that jaxpr.
    captured_by: CodeType | None = None
    # JAX's code that took it from a frame for `jax.debug.breakpoint`, with the same effect.
    taken_for_breakpoint: CodeType | None = None
    is_explained: bool = False


class Ledger:
    def __init__(self, places: SourceFiles) -> None:
        self.places = places
        self.births: dict[int, Birth] = {}
        self.user_namespaces: dict[int, dict[str, Any]] = {}
        self.frames_read: set[int] = set()
        self.traces_seen = 0
        self._scopes: dict[int, tuple[Scope, weakref.ref[Any]]] = {}
        self._serials = itertools.count()

    def next_serial(self) -> int:
        return next(self._serials)

    def add_trace(self, trace: object, frame: FrameType) -> Scope:
        transformation, entry = starting_transformation(frame, self.places)
        scope = Scope(self.next_serial(), transformation, id(entry), threading.get_ident())
        key, scopes = id(trace), self._scopes
        scopes[key] = scope, weakref.ref(trace, lambda _: scopes.pop(key, None))
        self.traces_seen += 1
        return scope

    def scope_of(self, trace: object) -> Scope | None:
        entry = self._scopes.get(id(trace))
        return entry[0] if entry else None

    def add_tracer(self, tracer: object, scope: Scope, frame: FrameType) -> None:
        key, births = id(tracer), self.births

        def forget(_: object) -> None:
            births.pop(key, None)
            scope.births.pop(key, None)

        made_at, user_line = self._lines_responsible(frame)
        birth = Birth(self.next_serial(), scope, weakref.ref(tracer, forget), made_at, user_line)
        births[key] = scope.births[key] = birth

    def note_user_frame(self, frame: FrameType) -> None:
        """Remember its globals, since a script is often run without an entry in `sys.modules`."""
        self.user_namespaces[id(frame.f_globals)] = frame.f_globals

    def _lines_responsible(
        self, frame: FrameType | None
    ) -> tuple[tuple[CodeType, int] | None, tuple[CodeType, int] | None]:
        """The nearest line outside JAX, and the nearest line of the user's."""
        nearest = None
        for _ in range(_FRAMES_TO_SEARCH):
            if frame is None:
                break
            place = self.places.of_file(frame.f_code.co_filename)
            if not place.is_machinery:
                line = frame.f_code, frame.f_lineno
                if place.owner == USER:
                    self.note_user_frame(frame)
                    return nearest or line, line
                nearest = nearest or line
            frame = frame.f_back
        return nearest, None


def starting_transformation(frame: FrameType, places: SourceFiles) -> tuple[str | None, FrameType]:
    """The transformation's name, if it is a known one, and the frame whose return ends it."""
    name, entry = None, frame
    current: FrameType | None = frame
    while current is not None and places.of_code(current.f_code).is_machinery:
        code = current.f_code
        if name and _calls_traced_function(code.co_name):
            break
        found = _ENTRY_POINTS.get((os.path.basename(code.co_filename), code.co_name))
        if name is None or found == name or name in _BUILT_ON.get(found or "", ()):
            name, entry = found, current
        elif found:
            break
        current = current.f_back
    return name, entry


def _calls_traced_function(function: str) -> bool:
    return function == "call_wrapped" or function.startswith("trace_to_jaxpr")
