"""Tells from a stack which line of the user's, and which of a library's, something belongs to."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

PROBE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
STANDARD_LIBRARY = os.path.dirname(os.__file__)


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class Place(NamedTuple):
    user: Frame | None
    # The innermost frame of a library, if one lies between the user's and JAX's.
    library: Frame | None = None

    def as_dict(self) -> dict[str, Any]:
        return {name: frame and frame._asdict() for name, frame in self._asdict().items()}


def place_in(frames: Iterable[Frame], root: str) -> Place:
    """`frames` has the innermost first. A user's file is named from the folder `root`."""
    library = None
    for file, line, function in frames:
        _, in_a_package, inside = file.rpartition("-packages" + os.sep)
        # Newer releases give the qualified name.
        function = function.rpartition(".")[2]
        if file.startswith(PROBE) or inside.startswith(("jax" + os.sep, "jaxlib" + os.sep)):
            continue
        if in_a_package:
            library = library or Frame(inside, line, function)
        elif not file.startswith((STANDARD_LIBRARY, "<")):
            return Place(Frame(os.path.relpath(file, root), line, function), library)
    return Place(None, library)


def current_frames() -> Iterator[Frame]:
    frame: Any = sys._getframe(1)
    while frame:
        yield Frame(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
        frame = frame.f_back


def frames_of(source_info: Any) -> list[Frame]:
    """The frames inside the traced function. The rest may be those of an earlier call of it."""
    frames = []
    for each in source_info.traceback.frames if source_info.traceback else ():
        if each.function_name.endswith("jaxpr_dynamic"):
            break
        frames.append(Frame(each.file_name, each.line_num, each.function_name))
    return frames
