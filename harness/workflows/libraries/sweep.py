"""Brings one library's rows up to date: which cells to run next, and what to keep of them."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.basics.files import digest
from harness.environments.index import Release
from harness.expectations.libraries import measured
from harness.expectations.libraries.measured import JaxRelease, Library, LibraryRelease, Run
from harness.workflows.libraries.cells import Cell, Tried
from harness.workflows.libraries.edges import Clues, next_run
from harness.workflows.libraries.programs import Program

# A row learns from the one before it, so rows run in turn; but a long list runs in several places.
ROWS_IN_TURN = 24
# The ending of a run in which no part failed.
_WORKING: Hashable = frozenset()


@dataclass
class LibrarySweep:
    program: Program
    path: Path
    library: Library
    columns: Sequence[JaxRelease]
    # The packages whose bounds a row keeps: JAX's, and the table's libraries.
    known_packages: Collection[str]
    # By release, why its row was left unfinished.
    problems: dict[str, str] = field(default_factory=dict)

    def add_releases(self, releases: Sequence[Release]) -> None:
        """Gives each release a row, keeping the runs that it has."""
        rows = {row.version: row for row in self.library.releases}
        for release in releases:
            scenarios = self.program.scenarios_for(release.version)
            parts = tuple(self.program.parts[scenario.name] for scenario in scenarios)
            if parts:
                new = LibraryRelease(release.version, release.date[:10], parts)
                row = rows.setdefault(release.version, new)
                row.yanked, row.requires_python = release.yanked, release.requires_python
        self.library.releases = sorted(rows.values(), key=lambda row: Version(row.version))

    def next_cells(self) -> list[Cell]:
        """Cells that can run side by side, from the newest unfinished rows. None when all are."""
        releases = self.library.releases[::-1]
        rows = [self._row(release) for release in releases]
        runs_by_column = Counter(index for row in rows for index in row)
        cells: dict[int, Cell] = {}
        for place, release in enumerate(releases):
            if place // ROWS_IN_TURN in cells or release.version in self.problems:
                continue
            clues = Clues(
                of_its_day=self._of_its_day(release),
                working=_WORKING,
                neighbours=[rows[near] for near in (place - 1, place + 1) if 0 <= near < len(rows)],
                declared_edges=self._declared_edges(release),
                runs_by_column=runs_by_column,
            )
            if (index := next_run(rows[place], len(self.columns), clues)) is not None:
                cells[place // ROWS_IN_TURN] = Cell(
                    self.program, release.version, self.columns[index]
                )
        return list(cells.values())

    def record(self, tried: Tried, date: str) -> None:
        """Keeps a run, and writes the library's file, so that an interrupt loses nothing."""
        if tried.problem:
            self.problems[tried.cell.version] = f"jax {tried.cell.jax.version}: {tried.problem}"
            return
        [row] = [row for row in self.library.releases if row.version == tried.cell.version]
        keys = {part: digest(failure)[:8] for part, failure in tried.failures.items()}
        self.library.failures |= {keys[part]: each for part, each in tried.failures.items()}
        runs = row.runs | {tried.cell.jax.version: Run(date, dict(sorted(keys.items())))}
        row.runs = {version: runs[version] for version in sorted(runs, key=Version)}
        if tried.requires is not None:
            row.requires = {n: v for n, v in tried.requires.items() if n in self.known_packages}
        self.save()

    def save(self) -> None:
        runs = [run for row in self.library.releases for run in row.runs.values()]
        used = sorted({key for run in runs for key in run.failed.values()})
        failures = {key: self.library.failures[key] for key in used}
        measured.write(self.path, replace(self.library, failures=failures), depth=4)

    def _row(self, release: LibraryRelease) -> dict[int, Hashable]:
        failures = self.library.failures
        return {
            index: frozenset((part, failures[key].state) for part, key in run.failed.items())
            for index, column in enumerate(self.columns)
            if (run := release.runs.get(column.version))
        }

    def _of_its_day(self, release: LibraryRelease) -> int:
        earlier = (
            index
            for index, column in enumerate(self.columns)
            if column.date <= release.date and not column.yanked
        )
        return max(earlier, default=0)

    def _declared_edges(self, release: LibraryRelease) -> list[int]:
        specifier = SpecifierSet(release.requires.get("jax", ""))
        allowed = [specifier.contains(column.version) for column in self.columns]
        return [index for index in range(1, len(allowed)) if allowed[index] != allowed[index - 1]]
