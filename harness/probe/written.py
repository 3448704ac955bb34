"""Keeps a whole program's writes in its copy of the folder, and tells what it wrote as text."""

from __future__ import annotations

import json
import os
import shutil
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A larger array is told as the mean, least and greatest of so many stretches.
MOST_NUMBERS = 2000
STRETCHES = 200
MOST_LINES = 4000
LARGEST_FILE = 200_000_000
FOLLOWED = (".json", ".jsonl", ".csv", ".tsv", ".npy", ".npz")


def copy_links_on_write(root: str) -> None:
    """Large files and linked folders are links to the user's own, which must not be written."""

    def on_event(event: str, args: Any) -> None:
        is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if not is_write or isinstance(args[0], int):
            return
        path = os.path.abspath(os.fsdecode(args[0]))
        if not path.startswith(root + os.sep):
            return
        part = root
        for name in path[len(root) + 1 :].split(os.sep):
            part = os.path.join(part, name)
            if os.path.islink(part) and not os.path.realpath(part).startswith(root + os.sep):
                _take_over(part, is_emptied=bool(args[2] & os.O_TRUNC))

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(on_event)


def _take_over(link: str, is_emptied: bool) -> None:
    original = os.path.realpath(link)
    os.unlink(link)
    if os.path.isdir(original):
        os.mkdir(link)
        for name in os.listdir(original):
            os.symlink(os.path.join(original, name), os.path.join(link, name))
    elif os.path.exists(original) and not is_emptied:
        shutil.copy(original, link)


def stamps(root: str) -> dict[str, tuple[int, int]]:
    """The size and time of each file that can be followed."""
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(root) for name in names)
    followed = (p for p in paths if p.lower().endswith(FOLLOWED) and not os.path.islink(p))
    return {path: (os.stat(path).st_size, os.stat(path).st_mtime_ns) for path in followed}


def as_text(root: str, before: dict[str, tuple[int, int]]) -> str:
    """The values in each file that is new or changed, a line each, under the file's name."""
    lines = []
    for path, stamp in sorted(stamps(root).items()):
        if before.get(path) != stamp:
            lines.append(f"wrote {os.path.relpath(path, root)}:")
            try:
                lines += _lines_of(path) if stamp[0] <= LARGEST_FILE else ["[ ... ]"]
            except Exception as error:
                lines.append(f"[ ... ] not read: {type(error).__name__}")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES // 2 : -MOST_LINES // 2] = ["[...]"]
    return "\n".join(lines)


def _lines_of(path: str) -> Iterator[str]:
    ending = os.path.splitext(path)[1].lower()
    if ending in (".npy", ".npz"):
        import numpy as np

        loaded = np.load(path)
        for name, array in sorted(loaded.items()) if ending == ".npz" else [("", loaded)]:
            yield from _lines_of_array(name, array)
        return
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        if ending == ".json":
            yield from _lines_of_json("", json.load(file))
        else:
            # Without the space, 1,234 would be read as one number.
            yield from (line.rstrip().replace(",", ", ") for line in file)


def _lines_of_json(place: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key in sorted(value):
            yield from _lines_of_json(f"{place}.{key}".lstrip("."), value[key])
    elif isinstance(value, list) and any(isinstance(each, (dict, list)) for each in value):
        for each in value:
            yield from _lines_of_json(place, each)
    else:
        yield f"{place} = {value}"


def _lines_of_array(name: str, array: Any) -> Iterator[str]:
    import numpy as np

    yield f"{name} {array.dtype} {array.shape}".strip()
    flat = array.reshape(-1)
    if flat.size <= MOST_NUMBERS:
        for start in range(0, flat.size, 8):
            yield f"[{' '.join(map(str, flat[start : start + 8]))}]"
        return
    for part in np.array_split(flat, STRETCHES):
        yield f"[{part.min()!s} ... {part.max()!s}] mean size {np.abs(part).mean(dtype=float):.7g}"
