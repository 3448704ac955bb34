"""What is in an environment, and whether its files are still as they were installed."""

import base64
import csv
import hashlib
import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name

from harness.basics.errors import HarnessError, InputError
from harness.environments.model import Environment
from harness.processes.probe_process import run_probe
from harness.processes.supervisor import Supervisor

# The files whose hash this process has found right.
_sound: set[int] = set()


def find_existing(text: str) -> Path:
    """The interpreter that --use-env names: a path, a command, or an environment's folder."""
    path = Path(text).expanduser()
    found = shutil.which(path / "bin" / "python") or shutil.which(os.path.expanduser(text))
    if found is None:
        raise InputError(f"--use-env: {text!r} is no interpreter; name one like .venv/bin/python.")
    # Following the link would leave the virtual environment.
    return Path(found).absolute()


def describe(supervisor: Supervisor, python: Path, key: str = "") -> Environment:
    """Asks an interpreter for its version, its packages and its sys.path."""
    probed = run_probe(supervisor, python, {"mode": "describe"})
    report = probed.report
    if report.get("phase") != "finished":
        reason = probed.process.stderr.strip()[-200:] or f"exit {probed.process.returncode}"
        raise HarnessError(f"{python} does not run as Python 3.7 or later ({reason})")
    commits = {
        canonicalize_name(name): origin["vcs_info"]["commit_id"]
        for name, origin in report["origins"].items()
        if "vcs_info" in origin
    }
    # The first on sys.path is the one that is imported.
    packages = {canonicalize_name(n): v for n, v in reversed(report["packages"].items())}
    return Environment(
        python=python,
        python_version=report["python"],
        packages=dict(sorted(packages.items())),
        commits={str(name): commit for name, commit in commits.items()},
        roots=tuple(report["path"]),
        key=key,
    )


@dataclass(frozen=True)
class FileCheck:
    # Files that are missing or not as their RECORD says.
    flaws: list[str]
    distributions: list[str]
    # Bytes by `name:inode`; environments that share a wheel by hard links share the key.
    sizes: dict[str, int]
    # In nanoseconds, as file times are.
    checked_at: int
    was_touched: bool


def installed_files(folder: Path) -> Iterator[tuple[Path, list[list[str]]]]:
    """Each distribution's RECORD, with its rows of name, hash and size."""
    for record in sorted(folder.glob("lib/python*/site-packages/*.dist-info/RECORD")):
        with record.open(errors="replace", newline="") as file:
            yield record, [row for row in csv.reader(file) if len(row) == 3 and row[2].isdigit()]


def check_files(folder: Path, checked_at: int = 0) -> FileCheck:
    """Holds the installed files against their RECORDs, hashing those touched since `checked_at`."""
    flaws, distributions, sizes, was_touched = [], [], {}, False
    # File times come from a coarser clock.
    started = time.time_ns() - 20_000_000
    for record, rows in installed_files(folder):
        site, total, inode = str(record.parent.parent), 0, 0
        for name, recorded_hash, size in rows:
            try:
                status = os.stat(f"{site}/{name}")
                is_touched = status.st_ctime_ns >= checked_at
                is_changed = is_touched and not _has_hash(f"{site}/{name}", status, recorded_hash)
            except OSError:
                flaws.append(name)
                continue
            was_touched |= is_touched
            total += status.st_size
            inode = status.st_ino if name.endswith(".dist-info/METADATA") else inode
            if is_changed or status.st_size != int(size):
                flaws.append(name)
        distributions.append(record.parent.name)
        sizes[f"{record.parent.name}:{inode}"] = total
    return FileCheck(flaws, distributions, sizes, started, was_touched)


def _has_hash(path: str, status: os.stat_result, recorded: str) -> bool:
    if not recorded.startswith("sha256="):
        return True
    # Environments share their files by hard links, so most have been read for another already.
    identity = hash((status.st_dev, status.st_ino, status.st_mtime_ns, recorded))
    if identity not in _sound:
        with open(path, "rb") as file:
            found = hashlib.file_digest(file, "sha256")
        spellings = base64.urlsafe_b64encode(found.digest()).decode().rstrip("="), found.hexdigest()
        if recorded.removeprefix("sha256=").rstrip("=") not in spellings:
            return False
        _sound.add(identity)
    return True
