"""Find the shortest chain from a name to each tracer that has outlived its trace."""

from __future__ import annotations

import collections
import gc
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .heap import Walk
from .places import JAX, UNKNOWN, SourceFile
from .roots import (
    CACHE,
    GLOBAL,
    NATIVE,
    SNAPSHOT,
    Root,
    Roots,
    collect_roots,
    read_locals,
    running_frames,
)
from .tracers import Birth, Ledger

# The profile hook that names arguments takes snapshots too: of every frame up to Python 3.10, and
# from then on of a frame whose locals were read before.
_HOOK_TAKES_SNAPSHOTS = sys.version_info < (3, 11)
_UNSEEN_HOLDER = Root(NATIVE, "", SourceFile(UNKNOWN, ""))


class Chain(NamedTuple):
    """`objects[0]` is the value of `root`, and the last of them is the tracer."""

    root: Root
    objects: list[Any]


def still_alive(births: Iterable[Birth], generations: Iterable[int]) -> list[Birth]:
    """Those not yet explained that survive a collection of each generation in turn."""
    alive = [birth for birth in births if not birth.is_explained]
    for generation in generations:
        alive = [birth for birth in alive if birth.tracer() is not None]
        if alive:
            gc.collect(generation)
    return [birth for birth in alive if birth.tracer() is not None]


def release_snapshots(births: list[Birth], ledger: Ledger) -> dict[Birth, Root]:
    """Refresh each frame's `f_locals`, and return the tracers that died of it."""
    released: dict[Birth, Root] = {}
    for frame in running_frames():
        read_locals(frame)
        code = frame.f_code
        root = Root(SNAPSHOT, code.co_name, ledger.places.of_code(code), None, code)
        is_the_programs = not _HOOK_TAKES_SNAPSHOTS and id(frame) not in ledger.frames_read
        ledger.frames_read.add(id(frame))
        if is_the_programs:
            released.update((birth, root) for birth in births if birth.tracer() is None)
        births = [birth for birth in births if birth.tracer() is not None]
    return released


class HolderSearch:
    """One search. It holds the tracers that it finds, so it must not be kept."""

    def __init__(self, births: list[Birth], ledger: Ledger, trace_types: tuple[type, ...]) -> None:
        self._ledger = ledger
        self._trace_types = trace_types
        self._missing = {id(birth.tracer()) for birth in births if birth.tracer() is not None}
        self._chains: dict[Birth, Chain] = {}
        self._roots = collect_roots(ledger.places, ledger.user_namespaces.values())
        self._seen = self._roots.containers | set(self._roots.names)
        self._walks: list[Walk] = []

    def from_user_and_libraries(self) -> dict[Birth, Chain]:
        self._walk(self._roots.user)
        self._walk(self._roots.libraries)
        return self._chains

    def from_everywhere(self) -> dict[Birth, Chain]:
        self.from_user_and_libraries()
        self._walk(self._roots.jax_globals)
        self._drop_dependents()
        self._walk(self._roots.jax_locals)
        self._walk_through_open_traces()
        self._drop_dependents()
        if self._missing:
            self._walk_from_native_code()
            self._walk_through_open_traces()
            self._drop_dependents()
        for key in self._missing:
            birth = self._ledger.births.get(key)
            if birth is not None:
                self._chains[birth] = Chain(_UNSEEN_HOLDER, [birth.tracer()])
        return self._chains

    def _walk(self, start: dict[int, Any]) -> None:
        self._record(self._start_walk(start, self._tracers_and_traces), lambda _: None)

    def _start_walk(
        self, start: dict[int, Any], stops_at: Callable[[dict[int, Any]], Iterable[int]]
    ) -> Walk:
        walk = Walk(start, self._seen, self._missing, stops_at)
        self._walks.append(walk)
        return walk

    def _tracers_and_traces(self, level: dict[int, Any]) -> Iterable[int]:
        kinds = {kind for kind in set(map(type, level.values())) if self._is_trace_type(kind)}
        births = self._ledger.births
        return [key for key, value in level.items() if key in births or type(value) in kinds]

    def _is_trace_type(self, kind: type) -> bool:
        return any(base in kind.__mro__ for base in self._trace_types)

    def _record(self, walk: Walk, lead_in: Callable[[Any], list[Any] | None]) -> None:
        leaked = {
            key: value
            for key, value in walk.stopped_at.items()
            if key in self._missing or self._wraps_missing_tracer(value)
        }
        for key, path in walk.paths_to(leaked).items():
            objects = (lead_in(path[0]) or path[:1]) + path[1:]
            chain = Chain(self._roots.names[id(objects[0])], objects)
            self._chains[self._ledger.births[key]] = chain
        self._missing -= set(leaked)

    def _wraps_missing_tracer(self, tracer: object) -> bool:
        """`grad` ends two traces but checks one; the tracer to name is the outer one."""
        birth = self._ledger.births.get(id(tracer))
        if birth is None or birth.is_explained:
            return False
        inner = [part for part in gc.get_referents(tracer) if id(part) in self._ledger.births]
        return any(id(part) in self._missing or self._wraps_missing_tracer(part) for part in inner)

    def _drop_dependents(self) -> None:
        """A tracer that is alive only because a leaked one refers to it is no leak of its own."""
        leaked = {
            key: birth.tracer()
            for key, birth in list(self._ledger.births.items())
            if birth.is_explained or birth in self._chains
        }
        ended = {self._ledger.births[key].scope for key in self._missing | set(leaked)}

        def stops_at(level: dict[int, Any]) -> Iterable[int]:
            self._missing.difference_update(level)
            scopes = {key: self._ledger.scope_of(value) for key, value in level.items()}
            return [key for key, scope in scopes.items() if scope and scope not in ended]

        stopped = {key for walk in self._walks for key in walk.stopped_at}
        Walk(leaked, self._seen - stopped, self._missing, stops_at)

    def _walk_through_open_traces(self) -> None:
        """Go on from the traces and live tracers where the walks stopped, into their jaxprs."""
        for walk in list(self._walks):
            start = {key: value for key, value in walk.stopped_at.items() if not self._is_leak(key)}
            onward = Walk(start, self._seen, self._missing, self._leaks_in)

            def lead_in(first: Any, walk: Walk = walk) -> list[Any]:
                return walk.paths_to({id(first): first})[id(first)]

            self._record(onward, lead_in)

    def _is_leak(self, key: int) -> bool:
        birth = self._ledger.births.get(key)
        return birth is not None and (
            key in self._missing or birth.is_explained or birth in self._chains
        )

    def _leaks_in(self, level: dict[int, Any]) -> Iterable[int]:
        return [key for key in level.keys() & self._ledger.births.keys() if self._is_leak(key)]

    def _walk_from_native_code(self) -> None:
        start = held_from_outside(self._missing, self._seen)
        caches = find_caches(start, self._roots)
        for key in start:
            cache = caches.get(key)
            self._roots.names[key] = cache._replace(kind=CACHE) if cache else _UNSEEN_HOLDER
        self._walk(start)


def held_from_outside(tracers: set[int], reachable: set[int]) -> dict[int, Any]:
    """The objects above `tracers` that have more references than Python objects account for."""
    candidates = {id(value): value for value in gc.get_objects() if id(value) not in reachable}
    candidates.pop(id(candidates), None)
    parents = _parents_within(candidates)
    above, frontier = set(tracers), list(tracers)
    while frontier:
        fresh = set(parents[frontier.pop()]) - above
        above |= fresh
        frontier.extend(fresh)
    # The count for an object that only `candidates` refers to depends on the interpreter.
    candidates[0] = object()
    baseline = sys.getrefcount(candidates[0])
    return {
        key: candidates[key]
        for key in sorted(above & candidates.keys())
        if sys.getrefcount(candidates[key]) - baseline > len(parents[key])
    }


def _parents_within(objects: dict[int, Any]) -> dict[int, list[int]]:
    parents: dict[int, list[int]] = collections.defaultdict(list)
    for key, value in objects.items():
        for child in map(id, gc.get_referents(value)):
            if child in objects:
                parents[child].append(key)
    return parents


def find_caches(held: dict[int, Any], roots: Roots) -> dict[int, Root]:
    """Empty JAX's caches one by one, and see which of them lets go of each object in `held`."""
    found: dict[int, Root] = {}
    for key, cache in roots.jax_globals.items():
        root = roots.names[key]
        if root.kind != GLOBAL or root.place.owner != JAX or not _is_native_cache(cache):
            continue
        before = _reference_counts(held)
        cache.cache_clear()
        after = _reference_counts(held)
        for held_key in held:
            if after[held_key] < before[held_key]:
                found.setdefault(held_key, root)
        if len(found) == len(held):
            break
    return found


def _is_native_cache(value: object) -> bool:
    return type(value).__name__ == "WeakrefLRUCache"


def _reference_counts(objects: dict[int, Any]) -> dict[int, int]:
    return {key: sys.getrefcount(objects[key]) for key in objects}
