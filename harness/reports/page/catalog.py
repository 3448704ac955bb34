"""A run's bugs as every page of the site has them: in one order, with one count."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import InputError
from harness.basics.files import digest
from harness.corpus.case import Role
from harness.corpus.conditions import release_in
from harness.corpus.workspace import BUNDLED
from harness.corpus.yanked import Yanks, read_yanks
from harness.expectations.admissible_results import is_told_by_versions
from harness.expectations.bug_history import BugHistory, history_of
from harness.expectations.defects import defects_among
from harness.expectations.libraries.measured import JaxRelease, LibraryRelease
from harness.expectations.libraries.table import LibraryTable
from harness.expectations.ranking import leads, rank
from harness.expectations.timeline import Timeline, timeline_of
from harness.reports.page.programs import Programs
from harness.reports.page.row_summaries import summarize_case
from harness.reports.run.grid import CaseRow, Lane, Table, release_of, tables_of
from harness.results.model import CaseInfo, Result, Run
from harness.verdict.status import Status

NOT_OBSERVED = "not yet observed"


class Standing(StrEnum):
    """How a case stands on the newest release. The list has its groups in this order."""

    ALIVE = "alive"
    UNDECIDED = "undecided"
    GONE = "gone"
    OUTSIDE = "outside"
    # It has no rule that expects a failure, so it is no known bug.
    UNOBSERVED = "unobserved"


@dataclass(frozen=True)
class Release:
    package: str
    version: Version
    # Empty unless the table of libraries has the release.
    date: str = ""
    is_yanked: bool = False
    yank_reason: str = ""

    @property
    def page(self) -> str:
        return f"releases/{file_name(f'{self.package}-{self.version}')}.html"


@dataclass(frozen=True, eq=False)
class Bug:
    row: CaseRow
    table: Table
    history: BugHistory
    standing: Standing
    timelines: Sequence[Timeline]

    @property
    def info(self) -> CaseInfo:
        return self.history.info

    @property
    def page(self) -> str:
        return f"bugs/{file_name(self.info.id)}.html"

    @property
    def is_known(self) -> bool:
        return bool(self.history.bug_whens)

    @property
    def leads(self) -> bool:
        """Whether a short list has it. A repeat or a known limit would take another's place."""
        return leads(self.history) and self.history.is_defect and not self.info.rating.same_as

    @cached_property
    def results(self) -> list[Result]:
        return _results(self.row)

    @cached_property
    def programs(self) -> Programs:
        return Programs(self.history)

    @cached_property
    def summary(self) -> str:
        told = summarize_case(self.row, self.table.lanes, self.history)
        if self.is_known or not self.info.issue:
            return told
        has_run = any(result.status.ran for result in self.results)
        return f"{NOT_OBSERVED}; {told}" if has_run else NOT_OBSERVED


class Catalog:
    """What the pages share, worked out once."""

    def __init__(self, run: Run) -> None:
        self.run = run
        tables = tables_of(run)
        histories = histories_in(tables)
        # A page of the user's own scripts is no place for what is known of releases.
        self.has_reports = any(history.info.issue for history in histories.values())
        self.libraries = LibraryTable.find() if self.has_reports else None
        self.moved = {change.case for change in run.changes}
        self._kept = {(cell.case, cell.column): cell.kept for cell in run.left_out}
        lanes = next((table.lanes for table in tables if not table.owner), [])
        self.newest = newest_column(lanes)
        # The version behind `latest` is not known where nothing was installed.
        self.newest_version = next(
            (lane.jax or lane.column for lane in lanes if lane.column == self.newest), ""
        )
        self.newest_ran = any(
            result.status.ran and result.column == self.newest for result in run.results
        )
        self.releases = self._releases(histories.values())
        found = [self._bug(row, t, histories[row.info.id]) for t in tables for row in t.rows]
        self.bugs = sorted(found, key=_importance)
        with_news = sorted(self.bugs, key=lambda bug: not any(r.news for r in bug.results))
        self.tables = [
            replace(table, rows=[bug.row for bug in with_news if bug.table is table])
            for table in tables
        ]
        self.by_id = {bug.info.id: bug for bug in self.bugs}

    def standing(self, standing: Standing) -> list[Bug]:
        return [bug for bug in self.bugs if bug.standing is standing]

    def kept_in(self, case: str, lane: Lane) -> Status | None:
        """Of a cell that the profile left out, what the kept evidence has. None for any other."""
        kept = self._kept.get((case, lane.column))
        return Status.UNTESTED if kept and lane.backend != "cpu" else kept

    def release(self, package: str, version: object) -> Release | None:
        wanted = release_in(str(version))
        return next((r for r in self.releases.get(package, ()) if r.version == wanted), None)

    def _bug(self, row: CaseRow, table: Table, history: BugHistory) -> Bug:
        ran = [
            result.where.versions
            for result in _results(row)
            if result.role is Role.BUG and result.status.ran and is_told_by_versions(result)
        ]
        timelines = [
            timeline_of(
                history,
                package,
                [release.version for release in self.releases[package]],
                {versions[package] for versions in ran if package in versions},
            )
            for package in history.packages
            if history.bug_whens and self.releases.get(package)
        ]
        return Bug(row, table, history, self._standing(row, table, history), timelines)

    def _standing(self, row: CaseRow, table: Table, history: BugHistory) -> Standing:
        if not history.bug_whens:
            return Standing.UNOBSERVED
        if table.owner:
            return Standing.OUTSIDE
        if self.newest_ran:
            cells = zip(table.lanes, row.cells, strict=True)
            states = {cell.state for lane, cell in cells if lane.column == self.newest}
        else:
            states = {history.status_in(observation) for observation in history.newest}
        if Status.REPRODUCED in states:
            return Standing.ALIVE
        told = states - {Status.SKIPPED, Status.UNTESTED}
        # A pass on the CPU says nothing of a bug that only a GPU has.
        ran_on = {r.backend for r in _results(row) if r.status.ran} or {"cpu"}
        could_show = any(
            w.decided_by({}, backend) is not False for w in history.bug_whens for backend in ran_on
        )
        return Standing.GONE if told == {Status.PASSED} and could_show else Standing.UNDECIDED

    def _releases(self, histories: Iterable[BugHistory]) -> dict[str, list[Release]]:
        """By package that decides a bug: those that were run, and those of the library table."""
        seen: dict[str, set[Version]] = defaultdict(set)
        for history in histories:
            for package in history.packages if history.bug_whens else ():
                observed = (each.versions.get(package) for each in history.observations)
                seen[package].update(filter(None, observed))
        yanks = _yanks() if self.has_reports else {}
        releases = {}
        for package in sorted(seen, key=lambda name: (name != "jax", name)):
            listed = {Version(each.version): each for each in self._listed(package)}
            yanked = {release_in(v): why for v, why in yanks.get(package, {}).items()}
            versions = listed.keys() | seen[package]
            versions |= {v for v in yanked if v and versions and v > min(versions)}
            releases[package] = [
                Release(
                    package,
                    version,
                    listed[version].date if version in listed else "",
                    version in yanked or (version in listed and listed[version].yanked),
                    yanked.get(version, ""),
                )
                for version in sorted(versions)
            ]
        return {package: its for package, its in releases.items() if its}

    def _listed(self, package: str) -> Sequence[JaxRelease | LibraryRelease]:
        if not self.libraries:
            return []
        if package == "jax":
            return self.libraries.jax.releases
        return [row.release for row in self.libraries.rows(package)]


def known_among(bugs: Iterable[Bug]) -> int:
    """The one count of the site: distinct defects, of the cases that have an expectation."""
    return len(defects_among(bug.history for bug in bugs if bug.is_known))


def histories_in(tables: Sequence[Table]) -> dict[str, BugHistory]:
    histories = {}
    for row in (row for table in tables for row in table.rows):
        info = replace(row.info, roles={each.name: each.role for each in row.scenarios})
        histories[info.id] = history_of(info, _results(row))
    return histories


def newest_column(lanes: Sequence[Lane]) -> str:
    """A table has its releases in order, and then `latest`."""
    releases = [lane.column for lane in lanes if lane.column == "latest" or release_of(lane.column)]
    return releases[-1] if releases else ""


def file_name(name: str) -> str:
    """The name itself, if it is safe both as a file's name and in a link."""
    safe = re.sub(r"[^A-Za-z0-9_.-]|^\.", "_", name)[:150]
    return name if safe == name else f"{safe}-{digest(name)[:8]}"


def _results(row: CaseRow) -> list[Result]:
    return [result for cell in row.cells for result in cell.results]


def _importance(bug: Bug) -> tuple[object, ...]:
    """Audit's ranking. Among equals, a bug of JAX itself meets more readers than a library's."""
    is_of_a_library = bug.history.library != "jax"
    return list(Standing).index(bug.standing), rank(bug.history), is_of_a_library, bug.info.id


def _yanks() -> Yanks:
    # `lint` names a damaged file, which must not cost a run its reports.
    with suppress(InputError):
        return read_yanks(BUNDLED / "locks", Path("locks"))
    return {}
