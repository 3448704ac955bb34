"""Turns the entries of a profile, or of --jax, into columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.version import Version

from harness.basics.errors import HarnessError, InputError, nearest
from harness.corpus.case import Case
from harness.corpus.fields import parse_package
from harness.corpus.matrix import MAX_COLUMNS, Matrix, MatrixEntry
from harness.corpus.workspace import Workspace
from harness.environments.lock_files import Locks
from harness.environments.provider import Provider
from harness.environments.sources import check_source
from harness.plan.columns import JAX, LATEST, OWN, REPORTED, Column, own_columns
from harness.plan.overrides import parse_flag
from harness.plan.planner import Planner, uses
from harness.plan.releases import is_version, known_release, releases_between


class ColumnReader:
    def __init__(
        self, workspace: Workspace, matrix: Matrix, environments: Provider, locks: Locks
    ) -> None:
        self._workspace = workspace
        self._matrix = matrix
        self._environments = environments
        self._locks = locks

    def from_flag(self, text: str, cases: Sequence[Case]) -> list[Column]:
        """The columns of --jax: releases, ranges, and names from any profile or case."""
        named = {e.name: e for e in reversed(self._matrix.entries) if e.name != REPORTED}
        words = [word for word in re.split(r"[,\s]+", text) if word]
        if not words:
            raise InputError("--jax: no column is given; name one like 0.7.2 or latest.")
        own = [column for column in own_columns(cases) if column.name in words]
        entries = [
            named.get(word, MatrixEntry(word, "--jax"))
            for word in words
            if not any(column.name == word for column in own)
        ]
        return self.from_entries(entries, cases) + own

    def from_package_flags(
        self, package: str, versions: str, jax: str, cases: Sequence[Case]
    ) -> list[Column]:
        """The columns of --package and --versions, laid over that of --jax if one is given."""
        if not package or not versions.strip(", "):
            raise InputError(
                "--package and --versions go together, like --package equinox --versions 0.13.0."
            )
        package = parse_flag("--package", parse_package, package)
        if package != JAX:
            entry = MatrixEntry(jax, "--versions", package=package, versions=versions)
            return self.from_entries([entry], cases)
        if jax:
            raise InputError("--package jax: its releases are in --versions; leave out --jax.")
        return self.from_flag(versions, cases)

    def one_from_flag(self, text: str, cases: Sequence[Case]) -> Column:
        columns = self.from_flag(text, cases)
        if len(columns) != 1:
            raise InputError(f"--jax: {text!r} is {len(columns)} columns; name just one.")
        for case in cases:
            if not columns[0].covers(case):
                raise InputError(f"--jax: {case.id} has no cell on {text!r}; name another column.")
        return columns[0]

    def from_entries(self, entries: Sequence[MatrixEntry], cases: Sequence[Case]) -> list[Column]:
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
            if is_version(name) and Version(name) == number:
                return name
        try:
            releases = self._environments.releases("jax", extra_index)
        except HarnessError:
            # Nothing shows it to be unknown; its cells will say that the index is down.
            return str(number)
        return known_release("jax", releases, text, place).version

    def _expand(self, entry: MatrixEntry, cases: Sequence[Case]) -> Iterator[Column]:
        word = entry.jax.lower()
        listed = None if entry.cases is None else self.listed_cases(entry.cases, entry.place)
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
        if entry.package:
            yield from self._of_package(entry, template, cases)
            return
        if ".." in word:
            for version in self._range(entry):
                name = f"{entry.name}-{version}" if entry.name else version
                yield replace(template, name=name, version=version)
            return
        jax = word if word in (LATEST, REPORTED) else self.release(word, entry.place, entry.index)
        yield replace(template, name=entry.name or jax, version=jax)

    def _of_package(
        self, entry: MatrixEntry, template: Column, cases: Sequence[Case]
    ) -> Iterator[Column]:
        package, place = entry.package, entry.place
        users = template.cases
        if users is None:
            planner = Planner(self._environments, self._locks)
            users = frozenset(c.id for c in cases if c.plain or uses(planner, c, package))
        template = replace(template, package=package, cases=users)
        if entry.jax:
            place_of_jax = "--jax" if place == "--versions" else place
            under = replace(entry, package="", name="", place=place_of_jax)
            if re.search(r"[,\s]|\.\.", entry.jax) or entry.jax.lower() == OWN:
                raise InputError(f"{place_of_jax}: {entry.jax!r} is not one JAX release; name one.")
            template = replace(template, over=next(self._expand(under, cases)))
        releases = self._environments.releases(package)
        for word in re.findall(r"[^,\s]+", re.sub(r"\s*\.\.\s*", "..", entry.versions)):
            first, is_range, last = word.partition("..")
            if is_range:
                chosen = releases_between(package, releases, first, last, place)
            else:
                chosen = [known_release(package, releases, word, place)]
            for release in chosen:
                name = f"{entry.name or package} {release.version}"
                yield replace(template, name=name, version=release.version)

    def _range(self, entry: MatrixEntry) -> list[str]:
        first, _, last = entry.jax.lower().partition("..")
        ends = [end.strip() for end in (first, last)]
        for end in ends:
            if end not in ("", LATEST):
                self._number(end, entry.place)
        releases = self._environments.releases("jax", entry.index)
        chosen = releases_between("jax", releases, ends[0], ends[1], entry.place)
        return [release.version for release in chosen]

    def listed_cases(self, patterns: Sequence[str], place: str) -> frozenset[str]:
        """The ids that a list in the matrix names."""
        ids: set[str] = set()
        for pattern in patterns:
            try:
                ids.update(path.stem for path in self._workspace.match(pattern))
            except InputError as error:
                if not self._workspace.matrix_is_for_another_corpus:
                    raise InputError(f"{place}: {error}") from None
        return frozenset(ids)

    def _number(self, text: str, place: str) -> Version:
        if is_version(text):
            return Version(text)
        names = [LATEST, REPORTED, OWN, *(e.name for e in self._matrix.entries if e.name)]
        near = nearest(text, [*names, *filter(is_version, self._locks.columns())])
        remedy = f"did you mean {near!r}?" if near else "write one like 0.7.2, latest or reported."
        raise InputError(f"{place}: {text!r} is no JAX release or column; {remedy}")
