"""What a file says of packages, in one shape for every format."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from harness.corpus.conditions import release_in

NAME = r"[A-Za-z0-9][\w.-]*"


class Form(Enum):
    """How a version is given."""

    EXACT = auto()
    # Also no limit at all, and text that is no version.
    RANGE = auto()
    # A repository, an archive or a folder.
    LINK = auto()
    # An upgrade, which replaces whatever was installed.
    NEWEST = auto()


class Need(Enum):
    """How firmly a package is asked for."""

    REQUIRED = auto()
    # In an extra, a group, or an environment that is not the default one.
    OPTIONAL = auto()
    # It limits the version, but does not ask for the package.
    CONSTRAINT = auto()
    # It takes the place of all else that its file says of the package.
    OVERRIDE = auto()


@dataclass(frozen=True)
class Pin:
    """One thing that a file says of one package. Python itself is the package `python`."""

    name: str
    form: Form
    # The version or the range.
    text: str = ""
    marker: str = ""
    extras: tuple[str, ...] = ()
    # conda's build string.
    build: str = ""
    need: Need = Need.REQUIRED
    # None if it was typed.
    file: Path | None = None

    def admits(self, version: str) -> bool:
        """Whether installing this version would satisfy it."""
        if self.form is Form.EXACT:
            return release_in(self.text) == release_in(version)
        if self.form is not Form.RANGE:
            return False
        try:
            return SpecifierSet(self.text).contains(version, prereleases=True)
        except InvalidSpecifier:
            # It may be another tool's range, but a variable may stand for any version.
            return "$" not in self.text


@dataclass(frozen=True)
class Include:
    """Another file, or a project's folder, that a file installs from."""

    path: str
    need: Need = Need.REQUIRED
    # A script may run in any folder, so its paths are a hint only.
    is_hint: bool = False
    is_folder: bool = False


@dataclass(frozen=True)
class Skipped:
    """A line that was not understood."""

    # 0 where the format's parser keeps no positions.
    line: int
    text: str
    # Whether it installs something, which a title does not.
    installs: bool = False
    file: Path | None = None


@dataclass
class Reading:
    """All that a reader found in one file."""

    pins: list[Pin] = field(default_factory=list)
    includes: list[Include] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # The project that the file describes.
    own_name: str = ""

    def extend(self, other: "Reading") -> None:
        self.pins += other.pins
        self.includes += other.includes
        self.skipped += other.skipped


class BadLine(ValueError):
    """A line that must be a pin, and is none."""

    def __init__(self, line: int, text: str) -> None:
        super().__init__(text)
        self.line, self.text = line, text


def pin_of(
    name: str,
    given: str,
    *,
    marker: str = "",
    extras: tuple[str, ...] = (),
    build: str = "",
    need: Need = Need.REQUIRED,
) -> Pin:
    """The pin for a version like `0.7.2` or `==0.7.2`, or for a range."""
    given = given.strip()
    form, text = Form.RANGE, given
    for part in given.split(","):
        exact = re.fullmatch(r"\s*={0,3}\s*v?(\d[\w.+!-]*)\s*", part)
        if exact and release_in(exact[1]):
            form, text = Form.EXACT, exact[1]
    if text == "*":
        text = ""
    return Pin(canonicalize_name(name), form, text, marker, extras, build, need)


def link_to(name: str, place: str = "", *, marker: str = "", need: Need = Need.REQUIRED) -> Pin:
    """The pin for a package taken from some place. Only a wheel's name tells its version."""
    try:
        version = parse_wheel_filename(file_name_in(place))[1]
    except (InvalidWheelFilename, ValueError):
        return Pin(canonicalize_name(name), Form.LINK, marker=marker, need=need)
    return pin_of(name, str(version), marker=marker, need=need)


def file_name_in(place: str) -> str:
    """The last part of a path or URL."""
    path = re.split(r"[#?]", place)[0].rstrip("/")
    return path.rpartition("/")[2].replace("%2B", "+")


def from_requirement(requirement: Requirement, need: Need = Need.REQUIRED) -> Pin:
    marker = str(requirement.marker or "")
    if requirement.url:
        return link_to(requirement.name, requirement.url, marker=marker, need=need)
    extras = tuple(sorted(requirement.extras))
    given = str(requirement.specifier)
    return pin_of(requirement.name, given, marker=marker, extras=extras, need=need)


def python_pins(given: str | None) -> list[Pin]:
    """The pin for a file's Python, if it gives one."""
    return [pin_of("python", given)] if given else []


def any_of(markers: list[str]) -> str:
    """The marker that holds where one of these does."""
    if len(markers) == 1:
        return markers[0]
    return " or ".join(f"({marker})" for marker in markers)


def all_of(markers: list[str]) -> str:
    """The marker that holds where all of these do. An empty one holds everywhere."""
    markers = list(filter(None, markers))
    if len(markers) == 1:
        return markers[0]
    return " and ".join(f"({marker})" for marker in markers)
