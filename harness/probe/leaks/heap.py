"""Breadth-first walks over the heap, a whole level at a time so that the loops run in C."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterable
from typing import Any

from .members import is_treedef_type, static_data

_HAS_GC_SUPPORT = 1 << 14  # Py_TPFLAGS_HAVE_GC


class Walk:
    """Everything reachable from `start` that no earlier walk sharing `seen` has reached."""

    def __init__(
        self,
        start: dict[int, Any],
        seen: set[int],
        wanted: set[int],
        stops_at: Callable[[dict[int, Any]], Iterable[int]],
    ) -> None:
        self.stopped_at: dict[int, Any] = {}
        self._levels: list[dict[int, Any]] = []
        seen.update(start)
        missing = set(wanted)
        level = dict(start)
        while level and missing:
            for key in list(stops_at(level)):
                self.stopped_at[key] = level.pop(key)
            missing.difference_update(self.stopped_at)
            self._levels.append(level)
            level = _unseen_referents(level.values(), seen)
        self._start = start

    def paths_to(self, ends: dict[int, Any]) -> dict[int, list[Any]]:
        """For each end, a shortest list of objects that leads from a start to it."""
        parents: dict[int, Any] = {}
        depths = {key: depth for depth, level in enumerate(self._levels) for key in level}
        orphans = set(ends) - set(self._start)
        while orphans:
            found = self._shallowest_parents(orphans, depths)
            parents.update(found)
            orphans = {id(parent) for parent in found.values()} - set(parents) - set(self._start)
        paths = {}
        for key, end in ends.items():
            path = [end]
            while id(path[-1]) in parents:
                path.append(parents[id(path[-1])])
            paths[key] = path[::-1]
        return paths

    def _shallowest_parents(self, children: set[int], depths: dict[int, int]) -> dict[int, Any]:
        known_depths = {depths.get(child) for child in children}
        found: dict[int, Any] = {}
        for depth, level in enumerate(self._levels):
            if None not in known_depths and depth + 1 not in known_depths:
                continue
            here = children.intersection(map(id, _referents(level.values()))) - set(found)
            for parent in level.values():
                if not here:
                    break
                for child in here.intersection(map(id, _referents([parent]))):
                    found[child] = parent
                    here.remove(child)
            if len(found) == len(children):
                break
        return found


def _referents(objects: Collection[Any]) -> list[Any]:
    referents = gc.get_referents(*objects)
    for kind in filter(is_treedef_type, set(map(type, objects))):
        treedefs = [value for value in objects if type(value) is kind]
        referents.extend(data for treedef in treedefs for _, data in static_data(treedef))
    return referents


def _unseen_referents(objects: Collection[Any], seen: set[int]) -> dict[int, Any]:
    referents = _referents(objects)
    kinds = set(filter(_can_refer, set(map(type, referents))))
    level = {
        id(value): value for value in referents if type(value) in kinds and id(value) not in seen
    }
    seen.update(level)
    return level


def _can_refer(kind: type) -> bool:
    return bool(kind.__flags__ & _HAS_GC_SUPPORT) or is_treedef_type(kind)
