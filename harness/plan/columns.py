"""Turns the entries of a profile, or of --jax, into columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from harness.corpus.case import Case, OwnColumn
from harness.corpus.matrix import MAX_COLUMNS, Entry, Matrix
from harness.corpus.workspace import Workspace
from harness.environments.eras import find_release
from harness.environments.index import Index, Release
from harness.environments.locks import Locks
from harness.environments.sources import check_source
from harness.errors import HarnessError, InputError, nearest

LATEST = "latest"
REPORTED = "reported"
# Stands for the columns that cases outside JAX bring themselves.
OWN = "own"
EXISTING = "env"


@dataclass(frozen=True)
class Column:
    name: str
    # A release, LATEST or REPORTED; empty where no JAX is installed.
    jax: str = ""
    extras: tuple[str, ...] = ()
    index: str = ""
    pre: bool = False
    python: str = ""
    # The ids of the cases that it runs; None for all.
    cases: frozenset[str] | None = None
    own: OwnColumn | None = None
    owner: str = ""
    # The interpreter of --use-env.
    existing: Path | None = None

    @property
    def lock_name(self) -> str:
        return f"{self.owner}-{self.name}" if self.owner else self.name

    @property
    def is_lockable(self) -> bool:
        return self.jax != LATEST and not (self.index or self.pre or self.existing)

    @property
    def is_moving(self) -> bool:
        return not self.is_lockable or any("/" in extra for extra in self.extras)

    def covers(self, case: Case) -> bool:
        if self.existing or self.owner:
            return self.owner in ("", case.id)
        is_listed = self.cases is None or case.id in self.cases
        return is_listed and not case.columns and (self.jax != REPORTED or bool(case.reported))


def own_columns(cases: Sequence[Case]) -> list[Column]:
    return [Column(own.name, own=own, owner=case.id) for case in cases for own in case.columns]


class ColumnReader:
    def __init__(self, workspace: Workspace, matrix: Matrix, index: Index, locks: Locks) -> None:
        self._workspace = workspace
        self._matrix = matrix
        self._index = index
        self._locks = locks

    def from_flag(self, text: str, cases: Sequence[Case]) -> list[Column]:
        """--jax: releases, ranges, and the names of columns from any profile or case."""
        named = {e.name: e for e in reversed(self._matrix.entries) if e.name != REPORTED}
        words = [word for word in re.split(r"[,\s]+", text) if word]
        if not words:
            raise InputError("--jax: no column is given; name one like 0.7.2 or latest.")
        own = [column for column in own_columns(cases) if column.name in words]
        entries = [
            named.get(word, Entry(word, "--jax"))
            for word in words
            if not any(column.name == word for column in own)
        ]
        return self.from_entries(entries, cases) + own

    def one_from_flag(self, text: str, cases: Sequence[Case]) -> Column:
        columns = self.from_flag(text, cases)
        if len(columns) != 1:
            raise InputError(f"--jax: {text!r} is {len(columns)} columns; name just one.")
        for case in cases:
            if not columns[0].covers(case):
                raise InputError(f"--jax: {case.id} has no cell on {text!r}; name another column.")
        return columns[0]

    def from_entries(self, entries: Sequence[Entry], cases: Sequence[Case]) -> list[Column]:
        columns: dict[tuple[str, str], Column] = {}
        for entry in entries:
            for column in self._expand(entry, cases):
                if columns.setdefault((column.owner, column.name), column) != column:
                    raise InputError(
                        f"{entry.place}: two different columns are named {column.name!r}; "
                        "give one another name."
                    )
            if len(columns) > MAX_COLUMNS:
                raise InputError(
                    f"{entry.place}: that is over {MAX_COLUMNS} columns; ask for fewer."
                )
        return list(columns.values())

    def release(self, text: str, place: str, extra_index: str = "") -> str:
        """The JAX release that the text means, as the index spells it."""
        number = self._number(text, place)
        # A locked column needs no index.
        for name in self._locks.columns():
            if _is_version(name) and Version(name) == number:
                return name
        try:
            releases = self._index.releases("jax", extra_index, or_stale=True)
        except HarnessError:
            # Nothing shows it to be unknown; its cells will say that the index is down.
            return str(number)
        return known_release("jax", releases, text, place).version

    def _expand(self, entry: Entry, cases: Sequence[Case]) -> Iterator[Column]:
        word = entry.jax.lower()
        listed = self._listed_cases(entry)
        if word == OWN:
            yield from own_columns([c for c in cases if listed is None or c.id in listed])
            return
        base = self._matrix.path.parent
        template = Column(
            name="",
            extras=tuple(check_source(extra, entry.place, base) for extra in entry.extras),
            index=entry.index,
            pre=entry.pre,
            python=entry.python,
            cases=listed,
        )
        if ".." in word:
            for version in self._range(entry):
                name = f"{entry.name}-{version}" if entry.name else version
                yield replace(template, name=name, jax=version)
            return
        jax = word if word in (LATEST, REPORTED) else self.release(word, entry.place, entry.index)
        yield replace(template, name=entry.name or jax, jax=jax)

    def _range(self, entry: Entry) -> list[str]:
        first, _, last = entry.jax.lower().partition("..")
        ends = [end.strip() for end in (first, last)]
        for end in ends:
            if end not in ("", LATEST):
                self._number(end, entry.place)
        releases = self._index.releases("jax", entry.index, or_stale=True)
        chosen = releases_between("jax", releases, ends[0], ends[1], entry.place)
        return [release.version for release in chosen]

    def _listed_cases(self, entry: Entry) -> frozenset[str] | None:
        if entry.cases is None:
            return None
        ids: set[str] = set()
        for pattern in entry.cases:
            try:
                ids.update(path.stem for path in self._workspace.match(pattern))
            except InputError as error:
                if not self._workspace.matrix_is_for_another_corpus:
                    raise InputError(f"{entry.place}: {error}") from None
        return frozenset(ids)

    def _number(self, text: str, place: str) -> Version:
        if _is_version(text):
            return Version(text)
        names = [LATEST, REPORTED, OWN, *(e.name for e in self._matrix.entries if e.name)]
        near = nearest(text, [*names, *filter(_is_version, self._locks.columns())])
        remedy = f"did you mean {near!r}?" if near else "write one like 0.7.2, latest or reported."
        raise InputError(f"{place}: {text!r} is no JAX release or column; {remedy}")


def known_release(package: str, releases: Sequence[Release], text: str, place: str) -> Release:
    regular = [release for release in releases if release.is_regular] or list(releases)
    if not regular:
        raise InputError(f"{place}: the index has no release of {package!r}; check the name.")
    if text.lower() == LATEST:
        return regular[-1]
    if not _is_version(text):
        raise InputError(f"{place}: {text!r} is no version; write one like {regular[-1].version}.")
    if found := find_release(releases, text):
        return found
    below = [release for release in regular if release.number < Version(text)]
    near = below[-1] if below else regular[0]
    raise InputError(f"{place}: {package} has no release {text}; did you mean {near.version!r}?")


def releases_between(
    package: str, releases: Sequence[Release], first: str, last: str, place: str
) -> list[Release]:
    """The unyanked releases from `first` to `last`; an empty end is open."""
    high = known_release(package, releases, last or LATEST, place).number
    low = known_release(package, releases, first, place).number if first else Version("0")
    if low > high:
        raise InputError(f"{place}: {low} comes after {high}; give the older release first.")
    return [release for release in releases if release.is_regular and low <= release.number <= high]


def _is_version(text: str) -> bool:
    try:
        Version(text)
    except (InvalidVersion, ValueError):
        return False
    return True
