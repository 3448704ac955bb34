"""Holds a project's versions against the table: which pairs cannot work, and the ways out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from packaging.version import Version

from harness.environments.eras import allows
from harness.expectations.libraries.measured import PYTHON, Failure, State
from harness.expectations.libraries.table import Cell, LibraryTable, Row
from harness.expectations.libraries.working_sets import working_rows

JAX = "jax"
# Packages to move, each with its version.
WayOut = dict[str, str]


@dataclass(frozen=True)
class Installed:
    """What is known of a project's packages."""

    versions: Mapping[str, Version]
    # They are not all of them, so pip would choose the rest as it did for the table.
    is_partial: bool = True
    python: str = ""
    # The parts of libraries, like flax.nnx, that its code is known not to import.
    unused_parts: Collection[str] = ()


@dataclass(frozen=True)
class BrokenPair:
    row: Row
    # The first part that fails, and the names of all that do.
    cell: Cell
    parts: tuple[str, ...]
    ways_out: list[WayOut]
    # The failure does not hang on anything that the project has otherwise than the table's runs.
    is_certain: bool

    @property
    def failure(self) -> Failure:
        return self.cell.failures[0]

    @property
    def declared_bound(self) -> str:
        return self.row.declared_bound(self.cell.jax)


def broken_pairs(table: LibraryTable, installed: Installed) -> list[BrokenPair]:
    """Each library of the project that failed beside its JAX, the certain ones first."""
    column = table.column(installed.versions[JAX]) if JAX in installed.versions else None
    if column is None:
        return []
    rows = (table.row(name, version) for name, version in sorted(installed.versions.items()))
    pairs = [broken_pair(table, row, column.version, installed) for row in rows if row]
    return sorted(filter(None, pairs), key=lambda pair: not pair.is_certain)


def broken_pair(table: LibraryTable, row: Row, jax: str, installed: Installed) -> BrokenPair | None:
    """What fails of one library release beside one JAX release; None if nothing is known to."""
    parts = [part for part in row.release.parts if part not in installed.unused_parts]
    cells = [cell for part in parts if (cell := row.cell(part, jax)) and cell.failures]
    if not cells:
        return None
    certain = [cell for cell in cells if _is_certain(row, cell, installed)]
    cells = certain or cells
    ways_out = _ways_out(table, row, jax, installed)
    return BrokenPair(row, cells[0], tuple(cell.part for cell in cells), ways_out, bool(certain))


def unmeasured(table: LibraryTable, installed: Installed) -> list[str]:
    """The project's libraries that the table has, but not at that release or beside that JAX."""
    column = table.column(installed.versions[JAX]) if JAX in installed.versions else None

    def is_measured(name: str) -> bool:
        row = table.row(name, installed.versions[name])
        return bool(row and column and all(row.cell(p, column.version) for p in row.release.parts))

    return [
        name for name in table.libraries if name in installed.versions and not is_measured(name)
    ]


def _is_certain(row: Row, cell: Cell, installed: Installed) -> bool:
    return all(_would_recur(failure, row, cell.part, installed) for failure in cell.failures)


def _would_recur(failure: Failure, row: Row, part: str, installed: Installed) -> bool:
    if failure.state is State.DOES_NOT_INSTALL:
        return failure.about != PYTHON
    if failure.versions:
        return all(_has_as_run(n, version, installed) for n, version in failure.versions.items())
    # A library that works with no JAX may be broken by any of today's packages.
    works_elsewhere = any(stretch.state is State.WORKS for stretch in row.stretches(part))
    return failure.about == JAX or works_elsewhere


def _has_as_run(name: str, version: str, installed: Installed) -> bool:
    if name in installed.versions:
        return bool(version) and installed.versions[name] == Version(version)
    return installed.is_partial or not version


def _ways_out(table: LibraryTable, row: Row, jax: str, installed: Installed) -> list[WayOut]:
    """The nearest release of the library that works, and the nearest JAX; else of both."""
    name, python, unused = row.library.name, installed.python, installed.unused_parts
    columns = [
        column.version
        for column in table.jax.releases
        if not column.yanked and (not python or allows(column.requires_python, python))
    ]
    place = row.columns.index(jax)
    # Of two as near, the newer.
    columns.sort(key=lambda each: abs(row.columns.index(each) - place - 0.1))

    def nearest_release(jax: str) -> WayOut:
        versions = [each.release.version for each in working_rows(table, name, jax, python, unused)]
        newer = [each for each in versions if Version(each) > Version(row.release.version)]
        return {name: (newer or versions[::-1])[0]} if versions else {}

    other_jax = next(({JAX: each} for each in columns if row.works_with(each, unused)), {})
    if ways := [way for way in (nearest_release(jax), other_jax) if way]:
        return ways
    for other in columns:
        if way := nearest_release(other):
            return [way | {JAX: other}]
    return []
