"""Holders that the garbage collector cannot see into, such as jaxlib's caches."""

from __future__ import annotations

import collections
import gc
import sys
from typing import Any

from .places import JAX
from .roots import GLOBAL, Root, Roots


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
