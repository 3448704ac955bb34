"""An audit's targets, as the one set of versions that it is about."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from harness.basics.errors import HarnessError, InputError
from harness.corpus.conditions import release_in
from harness.corpus.requirements import major_minor
from harness.expectations.affected import AskedVersions
from harness.workflows.audit.pins import MAX_BYTES, Pins

# What a project's folder is audited by: the first of these that it has.
PROJECT_FILES = ("uv.lock", "poetry.lock", "pylock.toml", "requirements.txt", ".venv")


@dataclass(frozen=True)
class Target:
    setup: AskedVersions
    # Each package's version as it was given.
    versions: dict[str, str]
    interpreter: Path | None
    notes: list[str]
    # Typed pins alone, which are not a whole environment.
    is_partial: bool = False


def read_targets(texts: Sequence[str]) -> Target:
    """A `name==version` takes the place of what a file or an environment has of that name."""
    typed, places = Pins(), []
    for text in texts or [_active_environment()]:
        if place := _place_of(text):
            places.append(place)
        else:
            typed.add_requirement(_requirement(text))
    pins = Pins(python=min(typed.exact.get("python", [""])))
    interpreters = [place for place in places if _is_interpreter(place)]
    for place in places:
        if place in interpreters:
            _add_environment(pins, place)
        elif place == Path("-"):
            pins.add_text(Path("<stdin>"), sys.stdin.read(MAX_BYTES).lstrip("\ufeff"))
        else:
            pins.add_file(place)
    for name in pins.loose.keys() & pins.constraints.keys() - pins.exact.keys():
        pins.exact[name] = pins.constraints[name]
    for name in (*typed.exact, *typed.loose):
        pins.exact.pop(name, None), pins.loose.pop(name, None)
    pins.exact |= typed.exact
    pins.loose |= typed.loose
    if not pins.exact and not pins.loose:
        raise InputError(f"{texts[0]}: names no package; give pins like jax==0.7.2.")
    is_alone = len(texts) <= 1 and interpreters
    return replace(_target(pins, interpreters[0] if is_alone else None), is_partial=not places)


def _target(pins: Pins, interpreter: Path | None) -> Target:
    loose = {
        name: f"{name} is given as {' and '.join(sorted(texts))}, not as one version"
        for name, texts in pins.loose.items()
        if name not in pins.exact
    }
    given = {}
    for name, texts in pins.exact.items():
        if len(set(map(release_in, texts))) > 1:
            loose[name] = f"{name} is given as {' and '.join(sorted(texts))}, not as one version"
        elif re.search(r"dev|\d(a|b|rc)\d", min(texts).partition("+")[0]):
            loose[name] = f"{name} {min(texts)} is not a release"
        else:
            given[name] = min(texts)
    short = {"python": major_minor(given["python"])} if "python" in given else {}
    versions = {n: found for n, text in (given | short).items() if (found := release_in(text))}
    has_gpu = any(re.match(r"jax-(cuda|rocm)", name) for name in (*given, *loose))
    return Target(
        AskedVersions(versions, loose, "" if has_gpu else "cpu"), given, interpreter, pins.notes
    )


def _active_environment() -> str:
    named = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return named or shutil.which("python") or shutil.which("python3") or sys.executable


def _place_of(text: str) -> Path | None:
    path = Path(os.path.expanduser(text))
    if os.path.isdir(path) and (path / "bin" / "python").exists():
        return path / "bin" / "python"
    if os.path.isdir(path):
        inside = next((path / name for name in PROJECT_FILES if (path / name).exists()), None)
        if inside is None:
            raise InputError(f"{text}: is no environment and has no lock file; name one of them.")
        return _place_of(str(inside))
    if text == "-" or os.path.exists(path):
        return path
    command = shutil.which(text) if re.fullmatch(r"python[\d.]*", text) else None
    return Path(command) if command else None


def _is_interpreter(path: Path) -> bool:
    return bool(re.fullmatch(r"(python|pypy)[\d.]*t?", path.name)) and os.access(path, os.X_OK)


def _requirement(text: str) -> Requirement:
    try:
        requirement = Requirement(text)
        if requirement.specifier:
            return requirement
    except InvalidRequirement:
        pass
    raise InputError(
        f"{text[:200]}: is no file, environment or pin; check the path, or write jax==0.7.2."
    )


def _add_environment(pins: Pins, python: Path) -> None:
    # Slow to import, and pins do not need them.
    from harness.environments.inspection import describe
    from harness.processes.supervisor import Supervisor

    with tempfile.TemporaryDirectory() as scratch, closing(Supervisor(Path(scratch))) as supervisor:
        try:
            environment = describe(supervisor, python.absolute())
        except HarnessError as error:
            raise InputError(f"{error}; name a Python interpreter.") from None
    for name, version in {**environment.packages, "python": environment.python_version}.items():
        pins.add(name, "a commit" if name in environment.commits else version)
