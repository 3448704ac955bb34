"""The names that a chain of references may start from: globals and the locals on the stack."""

from __future__ import annotations

import contextvars
import inspect
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from .members import is_a, namespace_of
from .places import JAX, PROBE, USER, SourceFile, SourceFiles

GLOBAL = "global"
LOCAL = "local"
CONTEXT = "context variable"
SNAPSHOT = "f_locals snapshot"
CACHE = "cache"
NATIVE = "native code"


class Root(NamedTuple):
    kind: str
    name: str
    place: SourceFile
    namespace: dict[str, Any] | None = None
    code: CodeType | None = None
    line: int | None = None


@dataclass
class Roots:
    """Named objects by id, in the order in which a person would rather hear of them."""

    user: dict[int, Any] = field(default_factory=dict)
    libraries: dict[int, Any] = field(default_factory=dict)
    jax_globals: dict[int, Any] = field(default_factory=dict)
    jax_locals: dict[int, Any] = field(default_factory=dict)
    names: dict[int, Root] = field(default_factory=dict)
    # Modules and running frames: each of their variables is a root, so no chain goes through one.
    containers: set[int] = field(default_factory=set)

    def add(self, value: object, root: Root) -> None:
        if id(value) in self.names:
            return
        self.names[id(value)] = root
        if root.place.owner == USER:
            self.user[id(value)] = value
        elif root.place.owner != JAX:
            self.libraries[id(value)] = value
        elif root.kind == LOCAL:
            self.jax_locals[id(value)] = value
        else:
            self.jax_globals[id(value)] = value


def running_frames() -> Iterator[FrameType]:
    """Every thread's frames, outermost first."""
    for innermost in list(sys._current_frames().values()):
        stack = []
        frame: FrameType | None = innermost
        while frame is not None:
            if frame.f_globals.get("__package__") != __package__:
                stack.append(frame)
            frame = frame.f_back
        yield from reversed(stack)


def read_locals(frame: FrameType) -> dict[str, Any]:
    """A function's variables.

    Before Python 3.13, reading them leaves a snapshot in the frame, which keeps each value alive
    after the function has dropped it. The snapshot is emptied unless the program holds it too.
    """
    if not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return {}
    snapshot = frame.f_locals
    values = dict(snapshot)
    held_by_frame_variable_and_call = 3
    if type(snapshot) is dict and sys.getrefcount(snapshot) <= held_by_frame_variable_and_call:
        snapshot.clear()
    return values


def collect_roots(places: SourceFiles, user_namespaces: Iterable[dict[str, Any]]) -> Roots:
    roots = Roots()
    namespaces = []
    for module in list(sys.modules.values()):
        namespace = namespace_of(module) if is_a(module, ModuleType) else None
        if namespace is not None:
            roots.containers.add(id(module))
            namespaces.append(namespace)
    namespaces.extend(user_namespaces)
    # An imported object belongs to the module that made it, which finished loading first. The
    # user's modules come last even so, as a script is listed before it runs.
    namespaces.sort(key=lambda namespace: places.of_namespace(namespace).owner == USER)
    for namespace in namespaces:
        roots.containers.add(id(namespace))
        place = places.of_namespace(namespace)
        if place.owner != PROBE:
            for name, value in list(namespace.items()):
                if id(value) not in roots.names and not is_a(value, ModuleType):
                    roots.add(value, Root(GLOBAL, name, place, namespace))
    for variable, value in contextvars.copy_context().items():
        roots.add(value, Root(CONTEXT, variable.name, SourceFile(USER, "")))
    _add_locals(roots, places)
    return roots


def _add_locals(roots: Roots, places: SourceFiles) -> None:
    frames = list(running_frames())
    frames.sort(key=lambda frame: places.of_code(frame.f_code).owner != USER)
    for frame in frames:
        roots.containers.add(id(frame))
        place = places.of_code(frame.f_code)
        if place.owner != PROBE:
            for name, value in read_locals(frame).items():
                roots.add(value, Root(LOCAL, name, place, None, frame.f_code, frame.f_lineno))
