"""Tells which of JAX's public functions a line of source calls."""

from __future__ import annotations

import importlib
import inspect
import linecache
import os
import re
from collections.abc import Iterator
from typing import Any

from .graph import Scope
from .places import Frame, place_in

_MODULES = ["numpy", "numpy.linalg", "numpy.fft", "nn", "random", "lax"]
_MODULES += ["scipy.special", "scipy.linalg", "scipy.fft"]


def functions_called(scope: Scope) -> list[str]:
    """By full name: the outermost that an operation lies in, then those that its line names."""
    in_jax, line = [], ""
    for frame in scope.frames:
        if any(place_in([frame], scope.root)):
            line = linecache.getline(frame.file, frame.line)
            break
        in_jax.append(frame)
    entered = [name for frame in reversed(in_jax) for name in _names_of(frame)]
    words = re.findall(r"(\w+)\(", line)
    named = [f"jax.{module}.{word}" for word in words for module in _MODULES]
    return list(dict.fromkeys([*entered[:1], *filter(function_named, named)]))


def function_named(name: str) -> Any:
    """None if JAX has no such public function."""
    module, _, word = name.rpartition(".")
    try:
        function = inspect.getattr_static(importlib.import_module(module), word, None)
    except ImportError:
        return None
    return function if inspect.isfunction(inspect.unwrap(function)) and "._" not in name else None


def _names_of(frame: Frame) -> Iterator[str]:
    """jax/_src/scipy/stats/expon.py, for one, is public as jax.scipy.stats.expon."""
    path = os.path.splitext(frame.file.rpartition(os.path.join("jax", "_src", ""))[2])[0]
    own = [] if os.path.isabs(path) else [path.replace(os.sep, ".")]
    for module in [*own, *_MODULES]:
        name = f"jax.{module}.{frame.function}"
        function = function_named(name)
        if function and inspect.unwrap(function).__code__.co_filename == frame.file:
            yield name
