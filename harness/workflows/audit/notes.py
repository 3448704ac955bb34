"""What an audit has to say beside its findings. reports/answers/audit_notes.py words each."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from harness.workflows.audit.pins import Pin, Skipped


class Why(StrEnum):
    """Why a package has no one version."""

    RANGE = "range"
    LINK = "link"
    SEVERAL = "several versions"
    PRERELEASE = "prerelease"
    ELSEWHERE = "another platform or python"
    CONSTRAINED = "constraint only"
    OWN = "the project itself"
    MENTIONED = "mentioned"
    IMPLIED = "implied"

    @property
    def is_installed(self) -> bool:
        """Whether the package is there, in some version. Otherwise it only may be."""
        return self in (Why.RANGE, Why.LINK, Why.SEVERAL, Why.PRERELEASE, Why.IMPLIED)


@dataclass(frozen=True)
class Unread:
    """A package that is or may be there, of which no one version was read."""

    package: str
    why: Why
    pins: tuple[Pin, ...] = ()
    # Where it is mentioned, if no pin names it.
    file: Path | None = None
    line: int = 0


@dataclass(frozen=True)
class AssumedPython:
    """The project names no one Python, and markers had to be read for some."""

    version: str


@dataclass(frozen=True)
class OtherVersion:
    """A pin that the audited version does not satisfy."""

    audited: str
    pin: Pin
    # Its marker rules it out on this platform, or with the project's Python.
    is_ruled_out: bool = False


@dataclass(frozen=True)
class OnlyOptional:
    """Packages whose audited version only an extra or a group asks for."""

    packages: tuple[str, ...]


@dataclass(frozen=True)
class UnreadFile:
    """A file of a folder, or one that a script installs from, which could not be read."""

    # The sentence of the InputError.
    error: str


@dataclass(frozen=True)
class UnreadSource:
    """A file of --source that could not be read."""

    error: str


@dataclass(frozen=True)
class Yanked:
    package: str
    version: str
    # In its publisher's words; empty if none was given.
    reason: str


@dataclass(frozen=True)
class NoKnownPackage:
    """Nothing names JAX, or a library that has a known bug."""


@dataclass(frozen=True)
class OnlyCpuRuns:
    """The versions are for an accelerator, and no run on record was."""

    # Empty where it may be either.
    backend: str


Note = (
    AssumedPython
    | OtherVersion
    | OnlyOptional
    | Skipped
    | UnreadFile
    | UnreadSource
    | Yanked
    | NoKnownPackage
    | OnlyCpuRuns
)


def leaves_doubt(note: Note) -> bool:
    """Whether the note is of something that may be installed, and was not audited."""
    if isinstance(note, OtherVersion):
        return not note.is_ruled_out
    return isinstance(note, Skipped | UnreadFile)
