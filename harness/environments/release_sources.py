"""The source of a library's release, with its tests, kept in the cache."""

import shutil
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from harness.basics.errors import HarnessError
from harness.basics.files import digest
from harness.environments.index import Index
from harness.processes.git import git
from harness.processes.supervisor import Supervisor


class ReleaseSources:
    def __init__(self, supervisor: Supervisor, index: Index, folder: Path) -> None:
        self._supervisor = supervisor
        self._index = index
        self._folder = folder

    def get(self, package: str, version: str, repository: str = "", tag: str = "") -> Path:
        """The folder of its source archive; with `repository`, of that tag there."""
        kept = self._folder / digest(package, version, repository, tag) / package
        if kept.exists():
            return kept
        scratch = Path(tempfile.mkdtemp(dir=self._supervisor.scratch))
        if repository:
            clone = ("clone", "--quiet", "--depth=1", f"--branch={tag}", "--", repository, "tree")
            git(self._supervisor, scratch, *clone)
            tree = scratch / "tree"
        else:
            tree = _unpacked(self._index.download_source(package, version, scratch))
        kept.parent.mkdir(parents=True, exist_ok=True)
        # Another command may have put it there meanwhile.
        with suppress(OSError):
            tree.rename(kept)
        return kept


def _unpacked(archive: Path) -> Path:
    folder = archive.with_name("unpacked")
    try:
        if tarfile.is_tarfile(archive):
            shutil.unpack_archive(archive, folder, filter="data")
        else:
            shutil.unpack_archive(archive, folder)
        [tree] = folder.iterdir()
    except (tarfile.TarError, shutil.ReadError, EOFError, ValueError):
        raise HarnessError(f"{archive.name} is no archive of one folder") from None
    return tree
