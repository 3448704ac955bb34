"""Runs a stranger's code under bubblewrap: no network, a read-only system, and no home folder."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

PROGRAM = "bwrap"
# Listed one by one, since a read-only view of everything would still show homes and sockets.
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys", "/nix/store"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/localtime", "/etc/passwd", "/etc/group"),
)


@cache
def why_not_confinable() -> str:
    """What keeps bubblewrap from working here; empty if nothing does."""
    if not shutil.which(PROGRAM):
        return "bubblewrap is not installed"
    tried = subprocess.run(
        [*confining([], []), "true"], capture_output=True, text=True, check=False
    )
    return f"bubblewrap cannot run here ({tried.stderr.strip()[:200]})" if tried.returncode else ""


def confining(readable: Iterable[Path], writable: Iterable[Path]) -> list[str]:
    """The words to put before a command."""
    words = [shutil.which(PROGRAM) or PROGRAM, "--unshare-all", "--die-with-parent"]
    words += ["--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    shown: list[Path] = []
    for path in (*map(Path, _SYSTEM), *sorted(set(readable))):
        is_too_wide = Path.home().is_relative_to(path)
        if not is_too_wide and not any(path.is_relative_to(other) for other in shown):
            shown.append(path)
            words += ["--ro-bind-try", str(path), str(path)]
    for path in writable:
        words += ["--bind", str(path), str(path)]
    return [*words, "--remount-ro", "/", "--"]


def installations_of(python: Path) -> Iterator[Path]:
    """The environment's folder, and that of each interpreter that it links to."""
    yield python.resolve().parent.parent
    for _ in range(10):
        yield python.parent.parent
        if not python.is_symlink():
            return
        python = Path(os.path.normpath(python.parent / python.readlink()))


def as_if_unconfined(returncode: int) -> int:
    """The code that the process itself ended with. bubblewrap reports a signal as a shell does."""
    return 128 - returncode if 128 < returncode < 160 else returncode
