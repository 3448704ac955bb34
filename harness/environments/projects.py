"""A user's project in environments of ours: a copy of it, its pins, and its editable install."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.environments.checkouts import Checkouts
from harness.environments.interpreters import Interpreters
from harness.environments.model import Environment
from harness.environments.uv import Uv

# A larger file is linked to, since a folder of data or checkpoints may be most of the disk.
MAX_COPIED_BYTES = 20_000_000
_NO_FILE = 0, 0


@dataclass(frozen=True)
class Metadata:
    """What the build of a project says of it."""

    name: str
    requires: tuple[str, ...]
    extras: tuple[str, ...]


@dataclass(frozen=True)
class Wish:
    """What to resolve."""

    requirements: tuple[str, ...]
    python: str
    # Kept wherever they can be.
    preferences: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    # These take the place of whatever any package asks of theirs.
    overrides: tuple[str, ...] = ()
    # Nothing that came out later is taken, but for the `timeless` packages.
    era: str = ""
    timeless: tuple[str, ...] = ()
    index: str = ""
    pre: bool = False


class WorkingCopy:
    """A copy of a project, which can be put back as it was after tests have written into it."""

    def __init__(self, original: Path, root: Path) -> None:
        self.original, self.root = original, root
        self.settle()
        # The size and time of each of the project's files, before any build.
        self.stamps = {name: stamp for name, stamp in self._files.items() if stamp != _NO_FILE}

    def settle(self) -> None:
        """Takes the present state, such as that after a build, as the one to go back to."""
        self._files = self._stamps()

    def reset(self) -> None:
        now = self._stamps()
        for name in now.keys() - self._files.keys():
            if (self.root / name).is_dir() and not (self.root / name).is_symlink():
                shutil.rmtree(self.root / name, ignore_errors=True)
            elif os.path.lexists(self.root / name):
                (self.root / name).unlink()
        for name, stamp in self._files.items():
            if now.get(name) != stamp and (self.original / name).is_file():
                (self.root / name).parent.mkdir(parents=True, exist_ok=True)
                (self.root / name).unlink(missing_ok=True)
                _copy_or_link(str(self.original / name), str(self.root / name))

    def _stamps(self) -> dict[str, tuple[int, int]]:
        stamps = {}
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if name not in (".git", "__pycache__")]
            for name in (*folders, *files):
                path = os.path.join(folder, name)
                stamp = _NO_FILE
                if os.path.isfile(path):
                    stamp = os.path.getsize(path), os.stat(path).st_mtime_ns
                stamps[os.path.relpath(path, self.root)] = stamp
        return stamps


class Projects:
    def __init__(self, uv: Uv, interpreters: Interpreters, checkouts: Checkouts) -> None:
        self._uv = uv
        self._interpreters = interpreters
        self._checkouts = checkouts

    def copy(self, project: Path) -> WorkingCopy:
        return WorkingCopy(project, self._checkouts.copy(project, _copy_or_link))

    def resolve(self, wish: Wish) -> tuple[str, ...]:
        """Exact pins. Raises Conflict or NoWheel."""
        options = [f"--index={wish.index}"] if wish.index else []
        options += ["--prerelease=allow"] if wish.pre else []
        if wish.era:
            options.append(f"--exclude-newer={wish.era}")
            options += [f"--exclude-newer-package={name}=false" for name in wish.timeless]
        python = self._interpreters.get(wish.python)
        with self._uv.supervisor.folder() as folder:
            for kind, lines in (("constraints", wish.constraints), ("overrides", wish.overrides)):
                if lines:
                    Path(folder, kind).write_text("\n".join(lines))
                    options += [f"--{kind}", Path(folder, kind).as_uri()]
            return self._uv.compile(wish.requirements, python, options, wish.preferences)

    def metadata(self, copy: WorkingCopy, python: str) -> Metadata:
        """Builds the project, which alone tells requirements that its files compute."""
        site = site_of(self._new_environment(self._interpreters.get(python), copy))
        about = Distribution.at(next(site.glob("*.dist-info")))
        extras = about.metadata.get_all("Provides-Extra") or ()
        return Metadata(canonicalize_name(about.name), tuple(about.requires or ()), tuple(extras))

    def over(self, below: Environment, built: WorkingCopy | None, paths: Sequence[Path]) -> Path:
        """The Python of a small environment with the project and `paths`, and then `below`."""
        python = self._new_environment(below.python, built)
        lower = [root for root in below.roots if root.endswith("-packages")]
        lines = [*map(str, paths), *(f"import site; site.addsitedir({root!a})" for root in lower)]
        # Python reads these files in the order of their names, and the project's must come first.
        (site_of(python) / "zz_jaxbugs_below.pth").write_text("\n".join(lines) + "\n")
        return python

    def _new_environment(self, base: Path, copy: WorkingCopy | None) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._uv.supervisor.scratch), "env")
        self._uv.check("creating the environment", "venv", "--no-project", "--python", base, folder)
        python = folder / "bin" / "python"
        if copy:
            copy.reset()
            self._uv.install([f"--editable={copy.root}"], python)
            copy.settle()
        return python


def site_of(python: Path) -> Path:
    """The site-packages of a virtual environment's interpreter."""
    return next(python.parent.parent.glob("lib/python*/site-packages"))


def _copy_or_link(source: str, target: str) -> None:
    if os.path.getsize(source) > MAX_COPIED_BYTES:
        os.symlink(source, target)
    elif os.path.isfile(source):
        shutil.copy2(source, target)
