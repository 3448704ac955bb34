"""What a project's folder says of the two releases to compare, and of the Python to use."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from harness.basics.errors import InputError
from harness.corpus.requirements import major_minor, name_of
from harness.environments.eras import allows, choose_python, find_release, newest_before
from harness.environments.index import Release
from harness.plan.columns import JAX, LATEST
from harness.plan.releases import is_version, known_release
from harness.processes.git import git_answer
from harness.workflows.audit.targets import read_targets
from harness.workflows.shared.session import Session
from harness.workflows.upgrade.model import Origin


@dataclass(frozen=True)
class Point:
    """A JAX to run the suite on."""

    release: Release
    index: str = ""
    pre: bool = False
    # A checkout or a wheel of JAX, laid over the release, and the name that answers give it.
    sources: tuple[str, ...] = ()
    label: str = ""

    @property
    def name(self) -> str:
        return self.label or self.release.version


@dataclass(frozen=True)
class Installed:
    """The versions that a project has today."""

    versions: Mapping[str, str] = field(default_factory=dict)
    # Empty unless something names one.
    python: str = ""
    origin: Origin = Origin.PINS
    place: str = ""


def installed_in(folder: Path) -> Installed:
    """From the project's lock, pins or .venv; failing a JAX there, the active environment's."""
    own = _read(folder, Origin.PINS)
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    if JAX not in own.versions and active:
        other = _read(Path(active), Origin.ENVIRONMENT)
        return other if JAX in other.versions else own
    return own


def _read(path: Path, origin: Origin) -> Installed:
    # A folder with no file of pins is still a project. One that matters is refused later.
    with suppress(InputError):
        target = read_targets([str(path)])
        versions = {name: text for name, text in target.versions.items() if is_version(text)}
        python = major_minor(versions.pop("python", ""))
        if target.interpreter:
            return Installed(versions, python, Origin.ENVIRONMENT, str(target.interpreter))
        return Installed(versions, python, origin, target.files[0].name)
    return Installed()


def target_of(session: Session, text: str) -> Point:
    """What --to names: a release, `latest`, or a column of the matrix with an index of its own."""
    point = Point(Release(""))
    if text.lower() != LATEST and not is_version(text):
        for entry in session.matrix.entries:
            if entry.name == text and entry.index:
                point, text = replace(point, index=entry.index, pre=entry.pre), entry.jax
    releases = session.environments.releases(JAX, point.index, current=True)
    usable = [release for release in releases if not release.yanked]
    if point.pre and text.lower() == LATEST and usable:
        return replace(point, release=usable[-1])
    return replace(point, release=known_release(JAX, releases, text, "--to"))


def start_of(
    session: Session, folder: Path, installed: Installed, bounds: Sequence[str], target: Point
) -> tuple[Release, Origin, str]:
    """The release that the project is on, and what says so. `bounds` are its requirements."""
    releases = session.environments.releases(JAX)
    if version := installed.versions.get(JAX):
        release = known_release(JAX, releases, Version(version).public, installed.place)
        return release, installed.origin, installed.place
    # A library has no lock, so take a release that it was surely meant for.
    older = releases_before(session, target)
    limits = [Requirement(each).specifier for each in bounds if name_of(each) == JAX]
    older = [each for each in older if all(each.version in limit for limit in limits)] or older
    day = git_answer(session.supervisor, folder, "log", "-1", "--format=%cs")
    then = newest_before(older, day)
    if then and then is not older[-1]:
        return then, Origin.LAST_COMMIT, day
    return older[-1], Origin.RELEASE_BEFORE, ""


def releases_before(session: Session, target: Point) -> list[Release]:
    """Oldest first. A checkout comes after the release that it is laid over."""
    releases = session.environments.releases(JAX)
    older = [each for each in releases if each.is_regular and each.number < target.release.number]
    if target.sources:
        older.append(target.release)
    if not older:
        raise InputError(f"--to: no release of jax comes before {target.name}; name a later one.")
    return older


def points_between(session: Session, start: Release, target: Point) -> list[Point]:
    """Every release from the old one to the target, in order."""
    last = target.release.number
    if last < start.number:
        raise InputError(f"--to: {last} comes before {start.version}; give --from the older one.")
    releases = session.environments.releases(JAX)
    between = [each for each in releases if each.is_regular and start.number < each.number < last]
    if target.sources and start.number < last:
        between += filter(None, [find_release(releases, target.release.version)])
    if start.number == last and not target.sources:
        return [Point(start)]
    return [Point(start), *map(Point, between), target]


class Pythons:
    """Keeps to one Python for as long as JAX's releases allow it."""

    def __init__(self, session: Session, wanted: str, points: Sequence[Point]) -> None:
        self._jaxlibs = session.environments.releases("jaxlib")
        first, last = points[0].release, points[-1].release
        usual = choose_python("", last.requires_python)
        self.first = wanted or self.nearest(first, usual)

    def nearest(self, release: Release, python: str) -> str:
        """That Python, or the nearest one that the release and its jaxlib run on."""
        jaxlibs = [each for each in self._jaxlibs if each.number <= release.number]
        wheels = jaxlibs[-1].wheel_pythons if jaxlibs else ()
        minor = int(python.split(".")[1])
        by_distance = (f"3.{each}" for each in sorted(range(7, 30), key=lambda n: abs(n - minor)))
        fitting = (each for each in by_distance if allows(release.requires_python, each))
        return next((each for each in fitting if each in wheels or not wheels), python)
