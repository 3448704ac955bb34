"""Reads a file with all that it includes, an environment, or whichever of these a folder has."""

import io
import os
import re
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.basics.errors import HarnessError, InputError
from harness.basics.files import read_bytes
from harness.workflows.audit.notes import Note, UnreadFile
from harness.workflows.audit.pins import Include, Need, Pin, link_to, pin_of
from harness.workflows.audit.readers.formats import files_in, read_text, without_asides

MAX_BYTES = 30_000_000
MAX_FILES = 100
STDIN = Path("<stdin>")
VENVS = (".venv", "venv")
# What `pip install FOLDER` reads.
_PROJECT_FILES = ("pyproject.toml", "setup.cfg", "setup.py")


@dataclass
class Source:
    """One statement of what is installed: a file with its includes, or an environment."""

    path: Path
    is_environment: bool = False
    pins: list[Pin] = field(default_factory=list)
    # By file, the text in which to look for mentions of a package.
    texts: dict[Path, str] = field(default_factory=dict)
    own_names: set[str] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)

    @property
    def files(self) -> list[Path]:
        return [self.path] if self.is_environment else list(self.texts)


def read_file(path: Path) -> Source:
    """Reads a file of any format, or STDIN. Raises InputError."""
    source = Source(path)
    _add_file(source, path, Need.REQUIRED, set())
    return source


def read_environment(python: Path) -> Source:
    """Asks an interpreter what it has. Raises InputError."""
    # Slow to import, and files do not need them.
    from harness.environments.inspection import describe
    from harness.processes.supervisor import Supervisor

    with tempfile.TemporaryDirectory() as scratch, closing(Supervisor(Path(scratch))) as supervisor:
        try:
            environment = describe(supervisor, python.absolute())
        except HarnessError as error:
            raise InputError(f"{error}; name a Python interpreter.") from None
    # Only conda's own record tells its builds of jaxlib apart.
    build = "".join(path.name for path in python.parent.parent.glob("conda-meta/jaxlib-*.json"))
    source = Source(python, is_environment=True)
    for name, version in {**environment.packages, "python": environment.python_version}.items():
        pin = link_to(name) if name in environment.commits else pin_of(name, version)
        source.pins.append(replace(pin, file=python, build=build if name == "jaxlib" else ""))
    return source


def read_folder(folder: Path) -> list[Source]:
    """Reads what a project's folder has, the source with the first say first."""
    files = files_in(folder)
    paths = [path for path, its in files if not its.yields_to_venv]
    venvs = [folder / name for name in VENVS if (folder / name / "pyvenv.cfg").exists()]
    venvs += [folder / name for name in VENVS if (folder / name / "conda-meta").exists()]
    paths += dict.fromkeys(venvs)
    paths += [path for path, its in files if its.yields_to_venv]
    if not paths:
        raise InputError(
            f"{folder}: is no environment and has no lock file or other file of pins; name one."
        )
    sources = []
    for path in paths:
        source = Source(path)
        try:
            if path in venvs:
                source = read_environment(path / "bin" / "python")
            else:
                _add_file(source, path, Need.REQUIRED, set())
        except InputError as error:
            if len(paths) == 1:
                raise
            source.notes.append(UnreadFile(str(error)))
        sources.append(source)
    return sources


def pythons_beside(folder: Path) -> list[Pin]:
    """The Pythons that a folder's .python-version and venv name."""
    pins = []
    places = [(folder / ".python-version", r"^(?:c?python[-@]?)?")]
    places += [(folder / name / "pyvenv.cfg", r"^version(?:_info)? *= *") for name in VENVS]
    for path, start in places:
        if not os.path.isfile(path):
            continue
        if found := re.search(rf"{start}(3\.\d+(?:\.\d+)?)", text_of(path), re.MULTILINE):
            pins.append(replace(pin_of("python", found[1]), file=path))
    return pins


def _add_file(source: Source, path: Path, need: Need, seen: set[tuple[str, Need]]) -> None:
    # A file that was read for its constraints is read again if it is also installed from.
    if (key := (os.path.realpath(path), need)) in seen:
        return
    if len(seen) >= MAX_FILES:
        raise InputError(f"{path}: is past the limit of {MAX_FILES} files; include fewer.")
    seen.add(key)
    text = text_of(path)
    source.texts[path] = without_asides(path, text)
    reading = read_text(path, text)
    source.own_names.add(reading.own_name)
    source.pins += [replace(pin, file=path, need=_within(need, pin.need)) for pin in reading.pins]
    source.notes += [replace(each, file=path) for each in reading.skipped if each.installs]
    for include in reading.includes:
        try:
            for included in _files_of(include, path):
                _add_file(source, included, _within(need, include.need), seen)
        except InputError as error:
            if not include.is_hint:
                raise
            source.notes.append(UnreadFile(str(error)))


def _within(outer: Need, own: Need) -> Need:
    """How firmly a line asks, in a file that is itself included so firmly."""
    return own if outer is Need.REQUIRED or own is Need.CONSTRAINT else outer


def _files_of(include: Include, origin: Path) -> list[Path]:
    named = Path(include.path.removeprefix("file:").replace("\0", ""))
    path = origin.parent / named
    if include.is_folder:
        return [path / name for name in _PROJECT_FILES if os.path.isfile(path / name)]
    if not include.is_hint:
        return [path]
    places = [path, origin.parent / named.name]
    # A script or a Dockerfile often lies a folder or two below where it runs.
    for folder in (origin.parent, origin.parent / ".."):
        if os.path.exists(folder / ".git"):
            break
        places.append(folder / ".." / named)
    if named.is_absolute():
        # It is a path in an image, not on this computer.
        places = [origin.parent / named.name]
    for place in places:
        if os.path.isfile(place):
            return [Path(os.path.normpath(place))]
    raise InputError(f"{origin}: installs from {include.path}, which is not here; name it too.")


def text_of(path: Path) -> str:
    """A file's text, in the encoding that its BOM names. PowerShell's `>` writes UTF-16."""
    import webencodings

    data = sys.stdin.buffer.read(MAX_BYTES) if path is STDIN else read_bytes(path, MAX_BYTES)
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8; save it as UTF-8.") from None
    if "\0" in text:
        raise InputError(f"{path}:1: is binary, or UTF-16 without a BOM; save it as UTF-8.")
    return io.StringIO(text, newline=None).read()
