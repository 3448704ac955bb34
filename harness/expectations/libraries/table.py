"""The table of library releases against JAX releases, with what lies between its runs inferred."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.corpus.workspace import BUNDLED
from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import JaxNames, StoredNames
from harness.expectations.libraries.measured import (
    Failure,
    JaxRelease,
    JaxReleases,
    Library,
    LibraryRelease,
    State,
)


@dataclass(frozen=True)
class Cell:
    """How one part of a library release does beside one JAX release."""

    part: str
    jax: str
    state: State
    # The JAX releases whose runs it rests on: its own, or the nearest on each side, nearer first.
    seen_on: tuple[str, ...]
    # Those runs' failures, in the same order; none where it works.
    failures: tuple[Failure, ...]

    @property
    def is_seen(self) -> bool:
        return self.seen_on == (self.jax,)


@dataclass(frozen=True)
class Stretch:
    """Neighbouring JAX releases with one state. The first and the last were always run."""

    state: State
    releases: tuple[str, ...]

    @property
    def first(self) -> str:
        return self.releases[0]

    @property
    def last(self) -> str:
        return self.releases[-1]


@dataclass(frozen=True, eq=False)
class Row:
    """One library release against every JAX release."""

    library: Library
    release: LibraryRelease
    columns: list[str]

    def cell(self, part: str, jax: str) -> Cell | None:
        """None where no run lies on one side of it, or the two nearest ended differently."""
        state, runs = self._states[part].get(jax), self.release.runs
        if state is None:
            return None
        seen_on = [jax]
        if jax not in runs:
            index = self.columns.index(jax)
            place = bisect_left(self._run_indexes, index)
            around = sorted(self._run_indexes[place - 1 : place + 1], key=lambda i: abs(i - index))
            seen_on = [self.columns[each] for each in around]
        keys = [runs[each].failed[part] for each in seen_on if state is not State.WORKS]
        return Cell(part, jax, state, tuple(seen_on), tuple(self.library.failures[k] for k in keys))

    def works_with(self, jax: str, except_for: Collection[str] = ()) -> bool:
        """Whether every part is known to work, but for those named."""
        return all(
            states.get(jax) is State.WORKS
            for part, states in self._states.items()
            if part not in except_for
        )

    def declared_bound(self, jax: str) -> str:
        """The library's own bound on JAX, if it rules that release out."""
        bound = self.release.requires.get("jax", "")
        return "" if jax in SpecifierSet(bound) else bound

    def stretches(self, part: str) -> list[Stretch]:
        """The row as a bar, oldest JAX first. Cells that are not known are in no stretch."""
        alike = groupby(self.columns, key=self._states[part].get)
        return [Stretch(state, tuple(releases)) for state, releases in alike if state]

    @cached_property
    def _run_indexes(self) -> list[int]:
        return [index for index, jax in enumerate(self.columns) if jax in self.release.runs]

    @cached_property
    def _states(self) -> dict[str, dict[str, State]]:
        """By part and JAX release: what was seen, and what lies between two runs that agree."""
        by_part = {}
        for part in self.release.parts:
            states = {
                jax: self.library.failures[run.failed[part]].state
                if part in run.failed
                else State.WORKS
                for jax, run in self.release.runs.items()
            }
            for low, high in pairwise(self._run_indexes):
                if (state := states[self.columns[low]]) is states[self.columns[high]]:
                    states |= dict.fromkeys(self.columns[low:high], state)
            by_part[part] = states
        return by_part


@dataclass(frozen=True)
class LibraryTable:
    """A folder of measured files. Each is read when it is first needed."""

    folder: Path
    _rows: dict[str, list[Row]] = field(default_factory=dict, compare=False)

    @classmethod
    def find(cls) -> "LibraryTable":
        """That of the current folder, if it has one; else the one that ships with the package."""
        own = Path("libraries", "measured")
        return cls(own if (own / measured.JAX_FILE).is_file() else BUNDLED / own)

    @cached_property
    def jax(self) -> JaxReleases:
        return measured.read(self.folder / measured.JAX_FILE, JaxReleases) or JaxReleases()

    @cached_property
    def jax_names(self) -> JaxNames:
        stored = measured.read(self.folder / measured.NAMES_FILE, StoredNames)
        return JaxNames(stored or StoredNames())

    @cached_property
    def libraries(self) -> list[str]:
        not_libraries = (measured.JAX_FILE, measured.NAMES_FILE)
        files = self.folder.glob("*.json")
        return sorted(path.stem for path in files if path.name not in not_libraries)

    def column(self, version: Version) -> JaxRelease | None:
        return next((each for each in self.jax.releases if Version(each.version) == version), None)

    def rows(self, name: str) -> list[Row]:
        """A library's rows, oldest first; none if the table lacks it."""
        if name in self.libraries and name not in self._rows:
            library = measured.read(self.folder / f"{name}.json", Library)
            assert library
            columns = [column.version for column in self.jax.releases]
            self._rows[name] = [Row(library, release, columns) for release in library.releases]
        return self._rows.get(name, [])

    def row(self, name: str, version: Version) -> Row | None:
        return next((r for r in self.rows(name) if Version(r.release.version) == version), None)
