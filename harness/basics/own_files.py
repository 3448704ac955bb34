"""Writes to a place that the user named, replacing only what jaxbugs itself wrote there.

A reduced program or a reply has no room for a mark of ours, and may be edited afterwards. So the
cache keeps a digest of each, and a file that no longer has it is the user's.
"""

import hashlib
import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.errors import InputError
from harness.basics.files import digest, write_together
from harness.basics.settings import cache_folder


def refuse_others(paths: Iterable[Path]) -> None:
    """Raises an InputError if writing one of these would replace a file of the user's."""
    for path in paths:
        if not _is_replaceable(path):
            raise not_ours(path)


def not_ours(path: Path) -> InputError:
    return InputError(
        f"--out: {path} exists, and is not as jaxbugs wrote it; move it, or name another --out."
    )


def write_own(contents: Mapping[Path, str | bytes]) -> dict[Path, Path]:
    """Writes the files, and gives the place of each: beside a user's file that came meanwhile."""
    places = {path: path if _is_replaceable(path) else free_name(path) for path in contents}
    write_together({places[path]: text for path, text in contents.items()})
    for place in places.values():
        _shelf().put(digest(place.resolve()), _checksum(place))
    return places


def free_name(path: Path, separator: str = "") -> Path:
    """The path, or the first like `name1.py` and `name2.py` that nothing has."""
    numbered = (path.with_stem(f"{path.stem}{separator}{n}") for n in itertools.count(1))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def _is_replaceable(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    # An empty one holds nothing to lose, and `mktemp` makes such.
    return not path.stat().st_size or _shelf().get(digest(path.resolve()), str) == _checksum(path)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _shelf() -> Shelf:
    return Shelf(cache_folder() / "written")
