"""Brings libraries/measured/ up to date with the index, running only what is new."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from harness.basics.clock import now
from harness.basics.errors import HarnessError, InputError, Unavailable, suggest
from harness.environments.eras import allows
from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import StoredNames
from harness.expectations.libraries.measured import JaxRelease, JaxReleases, Library
from harness.plan.columns import JAX
from harness.workflows.libraries.cells import CellRunner
from harness.workflows.libraries.jax_columns import measure_column
from harness.workflows.libraries.names import add_release, describe
from harness.workflows.libraries.programs import Program, load_programs
from harness.workflows.libraries.sweep import LibrarySweep
from harness.workflows.shared.session import Session

FIRST_JAX = Version("0.4.23")
FIRST_DAY = "2024-01-01"
# One Python for all cells, so that neighbours differ in JAX alone. Every JAX since then has it.
PYTHON = "3.12"
RUNS_A_NOTE = 50


@dataclass
class Update:
    """What an update did."""

    new_jax: list[str] = field(default_factory=list)
    runs: int = 0
    # What could not be measured, each with why.
    problems: list[str] = field(default_factory=list)
    is_out_of_time: bool = False


def update(
    session: Session, folder: Path, names: Sequence[str] = (), budget: float | None = None
) -> Update:
    """Measures the named libraries, or all. Past `budget` seconds it stops, and can go on later."""
    deadline = None if budget is None else time.monotonic() + budget
    programs = load_programs(folder)
    basics = programs.pop(JAX, None)
    if basics is None:
        raise InputError(f"{folder}: has no use_jax.py; run this in a clone of jaxbugs.")
    for name in names:
        if name not in programs:
            raise InputError(f"{folder}: has no program for {name!r}; {suggest(name, programs)}")
    path = folder / "measured" / measured.JAX_FILE
    stored = measured.read(path, JaxReleases) or JaxReleases(session.options.python or PYTHON)
    today = now()[:10]
    runner = CellRunner(session, stored.python, f"{today}T00:00:00Z")
    done = Update()
    _update_columns(runner, basics, stored, path, done)
    _update_names(runner, stored.releases, path.with_name(measured.NAMES_FILE), done)
    sweeps = {
        name: _open_sweep(runner, program, path.parent, stored.releases, [JAX, *programs])
        for name, program in programs.items()
        if name in names or not names
    }
    while cells := [cell for sweep in sweeps.values() for cell in sweep.next_cells()]:
        if deadline is not None and time.monotonic() > deadline:
            done.is_out_of_time = True
            break
        for tried in runner.run(cells):
            sweeps[tried.cell.program.library].record(tried, today)
            done.runs += 1
            if done.runs % RUNS_A_NOTE == 0:
                session.observer.note(f"{done.runs} pairs are run.")
    for name, sweep in sweeps.items():
        sweep.save()
        done.problems += [f"{name} {version} with {why}" for version, why in sweep.problems.items()]
    return done


def _update_columns(
    runner: CellRunner, basics: Program, stored: JaxReleases, path: Path, done: Update
) -> None:
    columns = {column.version: column for column in stored.releases}
    for release in runner.session.environments.releases(JAX, current=True):
        is_too_new = release.date >= runner.cutoff
        if release.number < FIRST_JAX or release.number.is_prerelease or is_too_new:
            continue
        if release.version in columns:
            columns[release.version] = replace(columns[release.version], yanked=release.yanked)
        elif release.yanked:
            # Its jaxlib is yanked with it, and pip installs that only if asked by name.
            continue
        elif not allows(release.requires_python, runner.python):
            done.problems.append(
                f"jax {release.version} does not run on Python {runner.python}; "
                f"delete {path.parent} and measure again with a newer --python"
            )
        else:
            try:
                columns[release.version] = measure_column(runner, basics, release)
                done.new_jax.append(release.version)
            except (HarnessError, Unavailable) as error:
                done.problems.append(str(error))
        stored.releases = [columns[version] for version in sorted(columns, key=Version)]
        measured.write(path, stored, depth=2)
    if not columns:
        raise HarnessError(done.problems[0] if done.problems else "the index has no release of jax")


def _update_names(
    runner: CellRunner, columns: Sequence[JaxRelease], path: Path, done: Update
) -> None:
    stored = measured.read(path, StoredNames) or StoredNames()
    for column in columns:
        if column.version not in stored.releases:
            try:
                add_release(stored, column.version, describe(runner, column, stored))
            except (HarnessError, Unavailable) as error:
                done.problems.append(f"the names of jax {column.version}: {error}")
            measured.write(path, stored, depth=2)


def _open_sweep(
    runner: CellRunner,
    program: Program,
    folder: Path,
    columns: Sequence[JaxRelease],
    known_packages: Sequence[str],
) -> LibrarySweep:
    path = folder / f"{program.library}.json"
    library = measured.read(path, Library)
    if library is None or library.program != program.digest or runner.session.options.fresh:
        library = Library(program.library, program.digest)
    sweep = LibrarySweep(program, path, library, columns, known_packages)
    releases = [
        release
        for release in runner.session.environments.releases(program.library, current=True)
        if not release.number.is_prerelease and release.date < runner.cutoff
    ]
    # A library with no release since then is still in use at its last.
    sweep.add_releases([each for each in releases if each.date >= FIRST_DAY] or releases[-1:])
    return sweep
