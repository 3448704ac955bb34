"""Decide whose code a chain of references is."""

from __future__ import annotations

import inspect
import linecache
import re
import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from .chains import captured_frame_class
from .holders import Chain
from .members import is_a
from .places import JAX, PYTHON, UNKNOWN, USER, SourceFile, SourceFiles
from .roots import SNAPSHOT, Root
from .tracers import Birth


class Blame(NamedTuple):
    owner: str
    at: str | None
    is_kept_by_jax: bool
    is_from_breakpoint: bool = False


class _Keeper(NamedTuple):
    """A closure or a stateful object in a chain: something whose author chose what it keeps."""

    place: SourceFile
    definition: types.CodeType | type


def blame(
    chain: Chain,
    birth: Birth,
    places: SourceFiles,
    is_pytree_node: Callable[[object], bool],
) -> Blame:
    """Who owns a chain: the owner of its name, unless that owner did not choose what it holds.

    A library's stateful object keeps its own state, whoever has a name for it. And JAX keeps
    whatever it is handed, so the author of the closure that it was handed is named.
    """
    if chain.root.kind == SNAPSHOT:
        # The frame is only the victim, and nothing records who read it.
        return Blame(UNKNOWN, None, False)
    frame_class = captured_frame_class(chain.objects)
    if frame_class is not None:
        keeper = _keeper(frame_class, places)
        return Blame(JAX, _line_of(keeper, places) if keeper else None, False, True)
    # A pytree is a value that its holder put there, so its class is not to blame.
    objects = [value for value in chain.objects[:-1] if not is_pytree_node(value)]
    keepers = [keeper for keeper in (_keeper(value, places) for value in objects) if keeper]
    owner = chain.root.place.owner
    at = _line_of_root(chain.root, places)
    if owner in (USER, PYTHON):
        for keeper in keepers:
            if keeper.place.owner != USER and isinstance(keeper.definition, type):
                owner, at = keeper.place.owner, _line_of(keeper, places)
                break
    if owner not in (JAX, UNKNOWN):
        return Blame(owner, at, False)
    if birth.taken_for_breakpoint is not None:
        return Blame(JAX, places.line(birth.taken_for_breakpoint), False, True)
    suspects = [keeper for keeper in keepers if keeper.place.owner != JAX]
    closures = [keeper for keeper in suspects if not isinstance(keeper.definition, type)]
    # In a jaxpr that JAX has just built, the mistake is not that a closure became a cache key.
    is_cached = owner == JAX and not type(chain.objects[0]).__name__.endswith("Jaxpr")
    if not closures and birth.captured_by is not None and is_cached:
        closures = [_Keeper(places.of_code(birth.captured_by), birth.captured_by)]
    if closures or suspects:
        nearest = (closures or suspects)[-1]
        return Blame(nearest.place.owner, _line_of(nearest, places), owner == JAX)
    if keepers and owner == UNKNOWN:
        return Blame(JAX, _line_of(keepers[0], places), True)
    return Blame(owner, at, owner == JAX)


def _keeper(value: Any, places: SourceFiles) -> _Keeper | None:
    if type(value) is types.FunctionType:
        keeper = _Keeper(places.of_code(value.__code__), value.__code__)
    else:
        kind = value if is_a(value, type) else type(value)
        module = sys.modules.get(kind.__module__)
        # A class whose module is not listed was made by a script that was run, not imported.
        if module is None:
            return None
        keeper = _Keeper(places.of_namespace(vars(module)), kind)
    return None if keeper.place.owner == PYTHON else keeper


def _line_of(keeper: _Keeper, places: SourceFiles) -> str:
    if not isinstance(keeper.definition, type):
        return places.line(keeper.definition)
    try:
        return f"{keeper.place.path}:{inspect.getsourcelines(keeper.definition)[1]}"
    except (OSError, TypeError):  # The class is native, or its source is not installed.
        return keeper.place.path


def _line_of_root(root: Root, places: SourceFiles) -> str | None:
    if root.code is not None:
        return places.line(root.code)
    if root.namespace is None or "__file__" not in root.namespace:
        return None
    definition = re.compile(rf"(def |class )?{re.escape(root.name)}\s*[:=(]")
    for number, line in enumerate(linecache.getlines(root.namespace["__file__"]), start=1):
        if definition.match(line):
            return f"{root.place.path}:{number}"
    return root.place.path
