"""A record of every trace and live tracer that keeps none of them alive."""

from __future__ import annotations

import itertools
import threading
import weakref
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .places import USER, Places
from .transformations import starting_transformation

# A line of the user's further away than this says little about a value, and costs time to find.
_FRAMES_TO_SEARCH = 80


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
    def __init__(self, places: Places) -> None:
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
