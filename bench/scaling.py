"""`nox -s bench_scaling`: how the commands that run nothing grow with the corpus."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import cycle
from pathlib import Path

from harness.corpus.workspace import Workspace

SIZES = (100, 1000)
TRIES = 2
COMMANDS = {
    "`list`": ["list"],
    "`lint`": ["lint"],
    "`audit`": ["audit", "jax==0.7.2", "equinox==0.13.1", "optax==0.2.5"],
    "`report`, which writes the page": ["report", "results.json"],
}


def write_corpus(size: int, folder: Path) -> None:
    """Copies of the real cases, with their evidence and their results in the snapshot."""
    real = Workspace.find()
    snapshot = json.loads(real.snapshot.read_text())
    results = defaultdict(list)
    for result in snapshot["results"]:
        results[result["case"]].append(result)
    shutil.copytree(real.locks, folder / "locks")
    shutil.copy(real.matrix, folder)
    (folder / "cases").mkdir()
    (folder / "evidence").mkdir()
    run = snapshot | {"cases": [], "results": []}
    for number, case in zip(range(size), cycle(snapshot["cases"])):
        old = case["id"]
        new = old if number < len(snapshot["cases"]) else f"copy_{number}_of_a_case"
        shutil.copy(real.paths[old], folder / "cases" / f"{new}.py")
        shutil.copy(real.root / "evidence" / f"{old}.toml", folder / "evidence" / f"{new}.toml")
        run["cases"].append(case | {"id": new})
        run["results"] += [result | {"case": new} for result in results[old]]
    (folder / "results.json").write_text(json.dumps(run))


def processor_seconds(arguments: list[str]) -> float:
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "harness", *arguments]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode > 1:
        sys.exit(finished.stderr)
    return sum(os.times()[2:4]) - before


def main() -> None:
    seconds = defaultdict(list)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_corpus(size, Path(folder))
            with contextlib.chdir(folder):
                for name, arguments in COMMANDS.items():
                    seconds[name].append(min(processor_seconds(arguments) for _ in range(TRIES)))
    print(f"| command | {SIZES[0]} cases | {SIZES[1]:,} cases | |\n| --- | --- | --- | --- |")
    for name, (few, many) in seconds.items():
        growth = "linear" if many / few <= 1.2 * SIZES[1] / SIZES[0] else "**worse than linear**"
        print(f"| {name} | {few:.1f} s | {many:.1f} s | {growth} |")


if __name__ == "__main__":
    main()
