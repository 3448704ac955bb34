"""Starts the probe in an environment and reads its report."""

import contextlib
import json
import os
import shutil
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from harness.basics.settings import gigabytes_from
from harness.corpus.case import Program
from harness.processes.confinement import as_if_unconfined, confining, installations_of
from harness.processes.mirror import Mirror
from harness.processes.supervisor import Finished, Supervisor
from harness.processes.variables import machine_variables

PROBE = Path(__file__).resolve().parent.parent / "probe" / "main.py"
MAX_COPIED_FILES = 1000
MAX_COPIED_BYTES = 100_000_000


@dataclass(frozen=True)
class Probed:
    process: Finished
    # All of the probe's lines merged; `phase` is absent where it never started.
    report: dict[str, Any]
    # faulthandler's dump, from a crash or a timeout.
    stacks: str
    folder: Path
    # Where the files that a whole program wrote are kept until the session ends.
    written_to: Path | None = None


def memory_cap() -> int:
    third_of_memory = psutil.virtual_memory().total // 3
    return gigabytes_from("JAXBUGS_MEMORY_GB", min(8 * 10**9, third_of_memory))


def run_probe(
    supervisor: Supervisor,
    python: Path,
    job: Mapping[str, object],
    *,
    variables: Mapping[str, str] | None = None,
    timeout: float = 120,
    cwd: Path | None = None,
    files: Mapping[str, Path] | None = None,
    readable: Sequence[Path] = (),
    writable: Sequence[Path] = (),
    program: Program | None = None,
) -> Probed:
    """Runs in a clean environment, and in a new folder with `files` unless `cwd` names one.

    A whole `program` runs in a copy of its folder. Confined, it gets no `files`, and sees only
    `readable` and `writable` besides its environment.
    """
    with supervisor.folder() as name:
        folder = Path(name)
        report, stacks, work = folder / "report.jsonl", folder / "stacks.txt", folder / "work"
        work.mkdir()
        mirror = None
        if program:
            (folder / "program").mkdir()
            mirror = Mirror(program, folder / "program")
            job, cwd = {**job, **_in_the_mirror(job, mirror, files or {})}, mirror.start
        elif not supervisor.confines:
            _supply(files or {}, work)
        (folder / "job.json").write_text(
            json.dumps({**job, "report": str(report), "stacks": str(stacks)})
        )
        env = {
            **machine_variables(),
            "PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)]),
            "HOME": str(Path.home()),
            "TMPDIR": str(work),
            **(variables or {}),
        }
        prefix = []
        if supervisor.confines:
            # The environment is read-only, and compiling JAX anew would double every run.
            bytecode = supervisor.scratch / "bytecode"
            bytecode.mkdir(exist_ok=True)
            env |= {"HOME": str(work), "PYTHONPYCACHEPREFIX": str(bytecode)}
            seen = [PROBE.parent, *installations_of(python), *readable]
            prefix = confining(seen, [folder, bytecode, *writable, *filter(None, [cwd])])
        process = supervisor.run(
            [*prefix, python, PROBE, folder / "job.json"],
            env=env,
            cwd=cwd or work,
            timeout=timeout,
            memory_cap=memory_cap(),
            timeout_signal=signal.SIGUSR2,
        )
        if prefix:
            process = replace(process, returncode=as_if_unconfined(process.returncode))
        lines, dump, written_to = _read(report), _read(stacks), None
        if mirror:
            # From here on, the program ran in its own folder.
            copy, own = str(mirror.root), str(mirror.program.folder)
            lines = lines.replace(json.dumps(copy)[1:-1], json.dumps(own)[1:-1])
            dump = dump.replace(copy, own)
            stdout, stderr = process.stdout.replace(copy, own), process.stderr.replace(copy, own)
            process = replace(process, stdout=stdout, stderr=stderr)
            written_to = supervisor.scratch / "written" / folder.name
            written_to = written_to if mirror.keep_written(written_to) else None
        merged: dict[str, Any] = {}
        for line in lines.splitlines():
            # A process that is killed may leave half a line.
            with contextlib.suppress(ValueError):
                merged |= json.loads(line)
        return Probed(process, merged, dump, folder, written_to)


def _in_the_mirror(
    job: Mapping[str, object], mirror: Mirror, files: Mapping[str, Path]
) -> dict[str, object]:
    """Supplies the files that the program names from elsewhere. Gives the job's new fields."""
    start = mirror.program.start
    elsewhere = {name: path for name, path in files.items() if path != start / name}
    _supply(elsewhere, mirror.start)
    mirror.note_the_start()
    return {
        "root": str(mirror.root),
        "path": str(mirror.of(Path(str(job["path"])))),
        "module": mirror.program.module,
        "arguments": mirror.arguments(),
    }


def _supply(files: Mapping[str, Path], work: Path) -> None:
    """Copies, so that a run cannot change the user's files. What is too large is linked."""
    for name, source in files.items():
        with contextlib.suppress(OSError):
            if (work / name).is_symlink():
                (work / name).unlink()
            if work.is_relative_to(source.resolve()) or _is_large(source):
                (work / name).symlink_to(source)
            elif source.is_dir():
                shutil.copytree(
                    source, work / name, ignore_dangling_symlinks=True, dirs_exist_ok=True
                )
            else:
                shutil.copy(source, work / name)


def _is_large(source: Path) -> bool:
    files = list(islice(source.rglob("*"), MAX_COPIED_FILES + 1)) or [source]
    size = sum(file.stat().st_size for file in files if file.is_file())
    return len(files) > MAX_COPIED_FILES or size > MAX_COPIED_BYTES


def _read(path: Path) -> str:
    return path.read_text(errors="replace") if path.exists() else ""
