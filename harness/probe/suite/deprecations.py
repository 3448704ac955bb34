"""Sees JAX's deprecation warnings as they are issued, whatever the project's filters do to them."""

from __future__ import annotations

import os
import re
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

_KINDS = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)
_JAX = ("jax", "jaxlib")
# Frames that only pass a call on.
_BETWEEN = (*_JAX, "importlib", "contextlib", "functools", "warnings", "typing_extensions")


def watch(report: Callable[..., None]) -> None:
    """Reports each one once for each place outside JAX that led to it."""
    original: Any = warnings.warn
    seen: set[tuple[str, str, int]] = set()

    def warn(
        message: Any, category: Any = None, stacklevel: int = 1, *more: Any, **options: Any
    ) -> None:
        __tracebackhide__ = True
        issuer = sys._getframe(1)
        kind = type(message) if isinstance(message, Warning) else category
        if isinstance(kind, type) and issubclass(kind, _KINDS):
            text, user = str(message), _user_of(issuer)
            key = text, user.f_code.co_filename, user.f_lineno
            # A decorator of the standard library may warn in JAX's place.
            is_relayed = _package(issuer) in _BETWEEN and re.search(r"\bjax\.\w", text)
            if key not in seen and (_package(issuer) in _JAX or is_relayed):
                seen.add(key)
                report(message=text[:2000], file=os.path.abspath(key[1]), line=key[2])
        # This frame must not count, so that the warning is blamed on the same line as ever.
        prefixes = options.get("skip_file_prefixes", ())
        level = max(stacklevel, 2 if prefixes else 1)
        if not issuer.f_code.co_filename.startswith(prefixes):
            level += 1
        original(message, category, level, *more, **options)

    warnings.warn = warn


def _package(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _user_of(frame: FrameType) -> FrameType:
    while frame.f_back and _package(frame) in _BETWEEN:
        frame = frame.f_back
    return frame
