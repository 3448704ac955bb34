"""Lets environments share compiled modules, which saves seconds on each one's first import.

Python still checks every compiled module against its source file, so this cannot change a result.
"""

import contextlib
import os
import shutil
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path

from harness.basics.files import digest
from harness.environments.inspection import installed_files


def share_bytecode(environment: Path, shared: Path) -> None:
    """Has each distribution compile into the folder that all copies of its wheel use."""
    for record, modules in _modules_in(environment):
        _link_folders(record, modules, shared / record.parent.name / digest(modules))


def share_edited_bytecode(environment: Path, shared: Path) -> None:
    """The same for local sources, so that after an edit only that module is compiled again."""
    for record, modules in _modules_in(environment):
        for name, _, _ in modules:
            # Python trusts compiled code if its source has the same size and time.
            file = record.parent.parent / name
            stamp = zlib.crc32(file.read_bytes()) >> 1
            os.utime(file, (stamp, stamp))
        _link_folders(record, modules, shared / digest("bytecode"))


def drop_unused_bytecode(shared: Path, in_use: Collection[str]) -> None:
    """Removes that of every distribution but those `in_use`, the keys of a FileCheck's sizes."""
    names = {key.rpartition(":")[0] for key in in_use}
    for folder in shared.glob("*.dist-info"):
        if folder.name not in names:
            shutil.rmtree(folder, ignore_errors=True)


def _modules_in(environment: Path) -> Iterator[tuple[Path, list[list[str]]]]:
    for record, rows in installed_files(environment):
        yield record, [r for r in rows if r[0].endswith(".py") and not r[0].startswith("..")]


def _link_folders(record: Path, modules: list[list[str]], home: Path) -> None:
    # The top folder holds the modules of many distributions.
    for folder in {os.path.dirname(name) for name, _, _ in modules} - {""}:
        target = home / folder.replace("/", ".")
        with contextlib.suppress(OSError):
            target.mkdir(parents=True, exist_ok=True)
            (record.parent.parent / folder / "__pycache__").symlink_to(target)
