"""Finds an interpreter on this machine, or fetches one with uv or from conda-forge."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

from packaging.version import Version

from harness.basics.caching import Once
from harness.basics.errors import HarnessError, Unavailable
from harness.basics.files import digest
from harness.environments.uv import Uv
from harness.processes.file_locks import exclusive
from harness.processes.supervisor import Supervisor

_CHANNEL = ("--override-channels", "--channel", "conda-forge")


class Conda:
    def __init__(self, supervisor: Supervisor, folder: Path) -> None:
        self._supervisor = supervisor
        self._folder = folder
        self.program = shutil.which("micromamba")

    def existing(self, *specs: str) -> Path | None:
        """The interpreter of the environment with these packages, if that was made before."""
        prefix = self._folder / digest(specs)
        python = prefix / "bin" / "python"
        return python if (prefix / "complete").exists() and python.exists() else None

    def python_with(self, *specs: str) -> Path:
        """The interpreter of a conda environment that has these packages."""
        prefix = self._folder / digest(specs)
        with exclusive(prefix.with_suffix(".lock"), self._supervisor.stop):
            if not self.existing(*specs):
                shutil.rmtree(prefix, ignore_errors=True)
                self._call("create", "--yes", "--quiet", "--prefix", str(prefix), *specs)
                (prefix / "complete").touch()
        return prefix / "bin" / "python"

    def find_jaxlib(self, lowest: str, highest: str) -> tuple[str, str] | None:
        """The newest CPU build in the range, as its version and its Python."""
        found = json.loads(self._call("search", "--json", f"jaxlib>={lowest},<={highest}"))
        builds = [
            (Version(package["version"]), int(python[1]))
            for package in found["result"].get("pkgs", [])
            if (python := re.match(r"cpu_py3(\d+)h", package["build"]))
        ]
        return (str(max(builds)[0]), f"3.{max(builds)[1]}") if builds else None

    def _call(self, command: str, *arguments: str) -> str:
        if self.program is None:
            raise Unavailable("micromamba is not installed")
        env = {**os.environ, "MAMBA_ROOT_PREFIX": str(self._folder / "root")}
        finished = self._supervisor.run(
            [self.program, command, *_CHANNEL, *arguments], env=env, kept_bytes=20_000_000
        )
        if not finished.ok:
            raise HarnessError(f"micromamba failed: {' '.join(finished.stderr.split())[-300:]}")
        return finished.stdout


class Interpreters:
    def __init__(self, uv: Uv, conda: Conda) -> None:
        self._uv = uv
        self._conda = conda
        self._once = Once()

    def get(self, python: str) -> Path:
        """The interpreter of a major.minor version, fetched if need be."""
        return self._once.get(python, lambda: self._find(python) or self._fetch(python))

    def _find(self, python: str) -> Path | None:
        # Asking uv starts every interpreter on the way, so try our own first.
        own = Path(sys.base_prefix, "bin", f"python{python}")
        if sys.implementation.cache_tag == f"cpython-{python.replace('.', '')}" and own.exists():
            return own.resolve()
        found = self._uv.call(
            *("python", "find", "--system", "--no-project", f"cpython@{python}"),
            env={"PATH": _search_path()},
        )
        if found.ok:
            return Path(found.stdout.strip()).resolve()
        return self._conda.existing(f"python={python}")

    def _fetch(self, python: str) -> Path:
        forbidden = os.environ.get("UV_PYTHON_DOWNLOADS", "").lower() in ("never", "false", "0")
        downloaded = not forbidden and self._uv.call("python", "install", "--no-bin", python).ok
        if downloaded and (found := self._find(python)):
            return found
        try:
            return self._conda.python_with(f"python={python}")
        except (Unavailable, HarnessError) as error:
            raise Unavailable(
                f"no Python {python}: it is not installed, uv could not download it, and {error}"
            ) from None


def _search_path() -> str:
    """PATH with pyenv's real interpreters in place of its shims, on which uv stumbles."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    folders = [f for f in os.environ.get("PATH", "").split(os.pathsep) if Path(f).name != "shims"]
    versions = sorted(map(str, pyenv.glob("versions/[0-9]*/bin")), reverse=True)
    return os.pathsep.join([*versions, *folders])
