"""Holds the table of libraries against plain pip, on cells that the table only infers.

    nox -s bench_libraries -- --pairs 40 --seed 1

Each pair is installed by pip into a new venv and run there, with none of the harness.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.expectations.libraries.measured import JaxRelease, State
from harness.expectations.libraries.table import LibraryTable, Row
from harness.workflows.libraries.programs import Program, load_programs

LIBRARIES = Path(__file__).resolve().parent.parent / "libraries"
SECONDS_TO_INSTALL = 900


def succeeds(*command: str | Path, timeout: float | None = None) -> bool:
    done = subprocess.run(command, cwd=LIBRARIES, capture_output=True, timeout=timeout)
    return done.returncode == 0


def states_by_pip(python: str, pins: list[str], program: Program, row: Row) -> dict[str, State]:
    """By part, how far the program comes in an environment that pip makes."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
        own = Path(folder, "bin", "python")
        pip = (sys.executable, "-m", "pip", "--python", own, "install", "--no-compile")
        if not succeeds(*pip, *pins, timeout=SECONDS_TO_INSTALL):
            return dict.fromkeys(row.release.parts, State.DOES_NOT_INSTALL)
        states = {}
        for scenario in program.scenarios_for(row.release.version):
            part, module = program.parts[scenario.name], program.case.id
            if succeeds(own, "-c", f"import {module}; {module}.{scenario.name}()"):
                states[part] = State.WORKS
            elif succeeds(own, "-c", f"import {part}"):
                states[part] = State.FAILS
            else:
                states[part] = State.DOES_NOT_IMPORT
        return states


def main() -> None:
    table, programs = LibraryTable(LIBRARIES / "measured"), load_programs(LIBRARIES)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--python", default=f"python{table.jax.python}")
    options = parser.parse_args()
    inferred = [
        (row, column)
        for name in table.libraries
        for row in table.rows(name)
        for column in table.jax.releases
        if column.version not in row.release.runs
        and all(row.cell(part, column.version) for part in row.release.parts)
    ]

    def is_right(pair: tuple[Row, JaxRelease]) -> bool:
        row, column = pair
        library = row.library.name
        pins = [f"{library}=={row.release.version}", f"jax[cpu]=={column.version}", *column.needs]
        cells = (row.cell(part, column.version) for part in row.release.parts)
        said = {cell.part: cell.state for cell in cells if cell}
        try:
            found = states_by_pip(options.python, pins, programs[library], row)
        except subprocess.TimeoutExpired:
            found = {}
        by_pip = ", ".join(found.values()) or "pip did not end"
        verdict = "right" if found == said else f"WRONG (by pip: {by_pip})"
        print(f"{' '.join(pins)}: {', '.join(said.values())}: {verdict}", flush=True)
        return found == said

    with ThreadPoolExecutor(options.jobs) as pool:
        right = sum(pool.map(is_right, random.Random(options.seed).sample(inferred, options.pairs)))
    print(f"The table is right in {right} of {options.pairs}, of {len(inferred):,} inferred pairs.")


if __name__ == "__main__":
    main()
