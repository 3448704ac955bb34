"""Builds a local checkout into a wheel, and spares the next build where only modules changed.

A build takes seconds. So the wheel is kept, with a list of the modules that the build copied as
they were. An edit of those is laid over the installed wheel; any other change builds again.
"""

import hashlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.files import digest, write_atomically
from harness.environments.uv import Uv
from harness.processes.git import check_out, git, git_answer

_NOT_COPIED = {".git", ".nox", ".tox", "__pycache__", "node_modules"}
# What editors and linters leave behind while somebody works.
_LITTER = (".swp", ".swx", "~", ".mypy_cache", ".pytest_cache", ".ruff_cache")


@dataclass(frozen=True)
class Build:
    wheel: Path
    # The present text of each module that differs from the wheel's, by its name there.
    edits: Mapping[str, bytes] = field(default_factory=dict)

    def contents(self) -> str:
        """A digest of the files that it installs, whenever and however the wheel was packed."""
        with zipfile.ZipFile(self.wheel) as archive:
            names = [n for n in archive.namelist() if not n.endswith(".dist-info/RECORD")]
            files = {name: archive.read(name) for name in names} | dict(self.edits)
        return digest(sorted((n, hashlib.sha256(data).hexdigest()) for n, data in files.items()))


@dataclass(frozen=True)
class _FolderBuild:
    wheel: Path
    head: str
    # The name in the wheel of each module that was copied as it was; the stamp of each other file.
    copied: dict[str, str]
    others: dict[str, list[int]]


class Checkouts:
    def __init__(self, uv: Uv, folder: Path, fresh: bool) -> None:
        self._uv = uv
        self._supervisor = uv.supervisor
        self._folder = folder
        self._records = Shelf(folder)
        self._fresh = fresh

    def build_file(self, path: Path, python: Path) -> Build:
        """Takes a wheel as it is, or builds an archive of a project's source."""
        copy = self._new_folder() / path.name
        shutil.copyfile(path, copy)
        return Build(copy if copy.suffix == ".whl" else self._build(copy, python))

    def build_commit(self, project: Path, commit: str, python: Path) -> Build:
        key = digest(project, commit, python)
        record = None if self._fresh else self._records.get(key, Path)
        if record and record.exists():
            return Build(record)
        top = Path(git(self._supervisor, project, "rev-parse", "--show-toplevel"))
        copy = self._new_folder() / top.name
        check_out(self._supervisor, top, commit, copy)
        wheel = self._keep(self._build(copy / project.relative_to(top.resolve()), python))
        self._records.put(key, wheel)
        return Build(wheel)

    def build_folder(self, project: Path, python: Path) -> Build:
        """Builds a checkout with its uncommitted edits, unless the last wheel still serves."""
        # A build may take its version from the commit or its tags.
        head = git_answer(self._supervisor, project, "log", "-1", "--format=%H %D")
        key, stamps = digest(project, python), dict(self._stamps(project))
        last = None if self._fresh else self._records.get(key, _FolderBuild)
        if last and last.head == head and last.wheel.exists():
            others = {name: stamp for name, stamp in stamps.items() if name not in last.copied}
            is_alike = others == last.others and last.copied.keys() <= stamps.keys()
            if is_alike and (build := _edited(last.wheel, project, last.copied)):
                return build
        copy = self.copy(project)
        wheel = self._build(copy, python)
        # Compiled code has unknown inputs.
        if "-none-any" not in wheel.name:
            return Build(wheel)
        wheel, copied = self._keep(wheel), _copied_modules(wheel, project, stamps)
        others = {name: stamp for name, stamp in stamps.items() if name not in copied}
        self._records.put(key, _FolderBuild(wheel, head, copied, others))
        return Build(wheel)

    def _new_folder(self) -> Path:
        """A build writes into its folder, and uv would reuse what it cached for an old path."""
        return Path(tempfile.mkdtemp(dir=self._supervisor.scratch))

    def _build(self, source: Path, python: Path) -> Path:
        wheels = self._new_folder()
        build = ("build", "--wheel", "--no-sources", "--python", str(python))
        self._uv.check(
            f"building {source.name}", *build, *self._uv.pip_options, "--out-dir", wheels, source
        )
        return next(wheels.glob("*.whl"))

    def _keep(self, wheel: Path) -> Path:
        """At a path that its contents decide, so that whatever is made from it can be kept too."""
        content = wheel.read_bytes()
        kept = self._folder / digest(hashlib.sha256(content).hexdigest()) / wheel.name
        if not kept.exists():
            write_atomically(kept, content)
        return kept

    def _left_out(self, project: Path, folder: str, names: list[str]) -> set[str]:
        return {
            name
            for name in names
            if name in _NOT_COPIED
            or name.endswith(_LITTER)
            # setuptools would put the stale files of an earlier build into the wheel.
            or (name == "build" and folder == str(project) and Path(folder, name, "lib").is_dir())
            or os.path.join(folder, name) == str(self._folder.parent)
            or os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
        }

    def _stamps(self, project: Path) -> Iterator[tuple[str, list[int]]]:
        for folder, folders, files in os.walk(project, followlinks=True):
            left_out = self._left_out(project, folder, [*folders, *files])
            folders[:] = [name for name in folders if name not in left_out]
            for path in (os.path.join(folder, name) for name in files if name not in left_out):
                if os.path.exists(path):
                    status = os.stat(path)
                    stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
                    yield path[len(str(project)) + 1 :], stamp

    def copy(self, project: Path, copy_file: Callable[[str, str], object] = shutil.copy2) -> Path:
        """A copy for this command, with its git history and without its environments."""
        copy = self._new_folder() / (project.name or "source")
        if (project / ".git").exists():
            clone = ("clone", "--quiet", "--shared", "--no-checkout", ".", str(copy))
            git_answer(self._supervisor, project, *clone)
            git_answer(self._supervisor, copy, "--git-dir=.git", "read-tree", "HEAD")
        shutil.copytree(
            project,
            copy,
            ignore=lambda folder, names: self._left_out(project, str(folder), names),
            copy_function=copy_file,
            dirs_exist_ok=True,
            ignore_dangling_symlinks=True,
        )
        return copy


def _copied_modules(wheel: Path, project: Path, files: Mapping[str, object]) -> dict[str, str]:
    """The name in the wheel of each module that the build left as it was."""
    copied = {}
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.namelist():
            name = member if member in files else f"src/{member}"
            is_module = name in files and member.endswith(".py")
            if is_module and archive.read(member) == (project / name).read_bytes():
                copied[name] = member
    return copied


def _edited(wheel: Path, project: Path, copied: Mapping[str, str]) -> Build | None:
    """None where an edit may change the wheel's metadata."""
    edits = {}
    with zipfile.ZipFile(wheel) as archive:
        for name, member in copied.items():
            old, new = archive.read(member), (project / name).read_bytes()
            if old == new:
                continue
            if any(
                b"version" in line.lower() for line in {*old.splitlines()} ^ {*new.splitlines()}
            ):
                return None
            edits[member] = new
    return Build(wheel, edits)
