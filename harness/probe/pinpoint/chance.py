"""Notes where a program takes numbers that differ from run to run."""

from __future__ import annotations

import functools
import itertools
import os
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from ..leaks.hooks import AfterImport
from .places import current_frames, place_in

_DRAWS = ("random", "uniform", "choice", "shuffle", "sample", "randint", "randrange", "gauss")
_NUMPY_DRAWS = (*_DRAWS, "rand", "randn", "normal", "permutation", "standard_normal")


class Unseeded:
    def __init__(self, root: str) -> None:
        self._root = root
        self._seeded: set[str] = set()
        # Each source with its first place, in the order in which they came.
        self.found: list[dict[str, Any]] = []

    def watch(self) -> None:
        self._watch_generator(random, _DRAWS)
        self._wrap(os, "urandom", lambda *_: True)
        self._wrap(time, "time", lambda: _line_has("seed", "key"))
        self._wrap(time, "time_ns", lambda: _line_has("seed", "key"))
        sys.meta_path.insert(0, AfterImport("numpy.random", self._watch_numpy))

    def _watch_numpy(self, module: Any) -> None:
        self._watch_generator(module, _NUMPY_DRAWS)
        self._wrap(module, "default_rng", lambda seed=None: seed is None)

    def _watch_generator(self, module: Any, draws: tuple[str, ...]) -> None:
        def note_seed(seed: Any = None, *_: Any, **named: Any) -> bool:
            if seed is not None or named:
                self._seeded.add(module.__name__)
            return False

        self._wrap(module, "seed", note_seed)
        for name in draws:
            if hasattr(module, name):
                self._wrap(module, name, lambda *_, **__: module.__name__ not in self._seeded)

    def _wrap(self, module: Any, name: str, is_unseeded: Callable[..., bool]) -> None:
        function, source = getattr(module, name), f"{module.__name__}.{name}"

        def noting(*args: Any, **named: Any) -> Any:
            is_new = all(each["source"] != source for each in self.found)
            if is_unseeded(*args, **named) and is_new:
                # Only the caller counts: libraries, JAX too, take much by chance.
                place = place_in(itertools.islice(current_frames(), 2), self._root)
                if place.user:
                    self.found.append({"source": source, "at": place.user._asdict()})
            return function(*args, **named)

        # Not a function, so that a class that keeps it as an attribute does not bind it.
        setattr(module, name, functools.update_wrapper(functools.partial(noting), function))


def _line_has(*words: str) -> bool:
    """Whether the line that reads the clock speaks of one of these."""
    import linecache

    frame = sys._getframe(3)
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).lower()
    return any(word in line for word in words)
