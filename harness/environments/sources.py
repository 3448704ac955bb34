"""A SOURCE: a local checkout, a wheel, a git URL or a requirement, laid over an environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from harness.basics.errors import HarnessError, InputError
from harness.corpus.requirements import name_of
from harness.environments.checkouts import Build, Checkouts
from harness.environments.uv import Uv

_PROJECT_FILES = ("pyproject.toml", "setup.py")
_COMMIT = "commit:"


@dataclass(frozen=True)
class Source:
    name: str
    requirement: str
    # Its contents can change under the same name, so nothing made from it is kept.
    local: bool = False
    # Where it was built here.
    build: Build | None = None

    @property
    def edits(self) -> Mapping[str, bytes]:
        """Modules to write over the installed ones."""
        return self.build.edits if self.build else {}


def check_source(text: str, place: str, base: Path = Path()) -> str:
    """The source in the one spelling that `prepare_source` takes, or an InputError."""
    text = text.strip()
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        requirement = None
    location = requirement.url if requirement and requirement.url else text
    if location.startswith("file:"):
        location = url2pathname(urlsplit(location).path)
    path = Path(os.path.expanduser(location))
    path = (base / path).absolute()
    if os.path.isfile(path) or any(os.path.isfile(path / name) for name in _PROJECT_FILES):
        return str(path.resolve())
    if location.startswith(("git+", "http://", "https://")) and "\n" not in text:
        is_archive = urlsplit(location).path.endswith((".whl", ".zip", ".tar.gz"))
        return location if is_archive or location.startswith("git+") else f"git+{location}"
    if requirement and not requirement.url and not text.endswith((".whl", ".tar.gz")):
        return str(requirement)
    if os.path.isdir(path):
        raise InputError(
            f"{place}: {text} has no pyproject.toml or setup.py; name a project's root."
        )
    raise InputError(
        f"{place}: {text!r} is no path, git URL, wheel or requirement; "
        "write one like ../equinox, git+https://host/repo@branch or equinox==0.13.0."
    )


def at_commit(project: str, commit: str) -> str:
    """The source that is one commit of a local checkout."""
    return f"{_COMMIT}{commit}:{project}"


def prepare_source(source: str, uv: Uv, checkouts: Checkouts, python: Path) -> Source:
    """Gives a source its package's name and a requirement, building it if it is local."""
    if source.startswith(_COMMIT):
        commit, _, project = source.removeprefix(_COMMIT).partition(":")
        return _built(checkouts.build_commit(Path(project), commit, python), local=False)
    if os.path.isabs(source):
        build = checkouts.build_folder if os.path.isdir(source) else checkouts.build_file
        return _built(build(Path(source), python), local=True)
    if "://" in source:
        return Source(*uv.name_of_url(source, python), local=not source.startswith("git+"))
    return Source(name_of(source), source)


def _built(build: Build, local: bool) -> Source:
    try:
        name = parse_wheel_filename(build.wheel.name)[0]
    except InvalidWheelFilename as error:
        raise HarnessError(str(error)) from None
    return Source(name, f"{name} @ {build.wheel.as_uri()}", local, build)
