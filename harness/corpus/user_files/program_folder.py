"""The folder that a whole program sees, and the file that `python -m` would run."""

import os
from collections.abc import Iterator
from pathlib import Path

from harness.basics.errors import InputError
from harness.corpus.user_files.project import Surroundings

MAX_FILES = 5000
MAX_COPIED_BYTES = 200_000_000
# A larger file is linked, and copied only if the program opens it for writing.
LARGEST_COPIED = 10_000_000
# A folder with one of these is an environment, or reports of ours.
_MARKS = ("pyvenv.cfg", "conda-meta", "results.schema.json")


def module_file(module: str) -> Path:
    """The file of a module in the current folder or its src/."""
    if all(part.isidentifier() for part in module.split(".")):
        for top in (Path(), Path("src")):
            stem = top.joinpath(*module.split("."))
            for file in (stem / "__main__.py", Path(f"{stem}.py")):
                if file.is_file():
                    return file
    raise InputError(
        f"-m: no module {module!r} is in this folder or its src/; "
        "go to the folder from which you run `python -m`."
    )


def folder_of(file: Path, *, is_module: bool) -> tuple[Path, tuple[str, ...]] | None:
    """The widest of its project, the current folder and its own that is within the limits.

    Gives that folder and what is in it. None if each is too large.
    """
    file, here = Path(os.path.abspath(file)), Path.cwd()
    choices = {Surroundings(file).root, here, file.parent}
    inside = here if is_module else file.parent
    for folder in sorted(choices, key=lambda each: len(each.parts)):
        is_everything = Path.home().is_relative_to(folder) and folder != inside
        if inside.is_relative_to(folder) and not is_everything:
            entries = _entries_within_limits(folder)
            if entries is not None:
                return folder, entries
    return None


def _entries_within_limits(folder: Path) -> tuple[str, ...] | None:
    entries, copied = [], 0
    for path in _entries(folder):
        size = path.stat().st_size if path.is_file() else 0
        copied += size if size <= LARGEST_COPIED else 0
        entries.append(str(path.relative_to(folder)))
        if len(entries) > MAX_FILES or copied > MAX_COPIED_BYTES:
            return None
    return tuple(entries)


def _entries(folder: Path) -> Iterator[Path]:
    """Each folder before its files. Hidden folders, environments and caches are left out."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _is_the_programs(Path(parent, name))]
        yield from (Path(parent, name) for name in folders)
        yield from (path for name in names if os.path.isfile(path := Path(parent, name)))


def _is_the_programs(folder: Path) -> bool:
    is_a_tools = folder.name.startswith(".") or folder.name in ("__pycache__", "node_modules")
    return not is_a_tools and not any(os.path.exists(folder / mark) for mark in _MARKS)
