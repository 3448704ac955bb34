"""Arranges a run as tables: a row for each case, a lane for each column and backend."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from harness.corpus.case import Role
from harness.reports.wording import first_line
from harness.results.model import CaseInfo, Result, Run
from harness.verdict.status import Status, roll_up


class Lane(NamedTuple):
    column: str
    backend: str
    # The JAX version behind a name such as `latest`, where every case had the same.
    jax: str


@dataclass(frozen=True)
class ScenarioRow:
    name: str
    role: Role
    # One for each lane.
    results: list[Result | None]


@dataclass(frozen=True)
class CaseCell:
    state: Status
    results: list[Result]


@dataclass(frozen=True)
class CaseRow:
    info: CaseInfo
    scenarios: list[ScenarioRow]
    cells: list[CaseCell]


@dataclass(frozen=True)
class Table:
    # The case whose own columns these are; empty for JAX's.
    owner: str
    lanes: list[Lane]
    rows: list[CaseRow]
    # The backends left out because they were skipped everywhere, with the usual reason.
    idle_backends: dict[str, str]

    @property
    def has_several_backends(self) -> bool:
        return len({lane.backend for lane in self.lanes}) > 1


def tables_of(run: Run) -> list[Table]:
    """The table of JAX's columns, and one for each case with columns of its own."""
    # A case's own column may share its name with a JAX release or another case's column.
    listed = dict.fromkeys((column.owner, column.name) for column in run.columns)
    by_owner: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        by_owner[result.case if (result.case, result.column) in listed else ""].append(result)
    cases = {case.id: case for case in run.cases}
    owners = {owner for owner, _ in listed}
    # What a run lost must show as untested rather than vanish from the table.
    lost_some = run.partial or (run.merged and bool(run.missing_shards))
    tables = []
    for owner in sorted(by_owner.keys() | (owners if lost_some else set())):
        results = by_owner[owner]
        used = dict.fromkeys(result.column for result in results)
        planned = [name for whose, name in listed if whose == owner and (lost_some or name in used)]
        names = list(dict.fromkeys([*planned, *used]))
        ids = {result.case for result in results}
        if lost_some:
            ids |= {owner} if owner else cases.keys() - owners
        infos = [cases.get(case) or CaseInfo(case) for case in sorted(ids)]
        tables.append(_table(owner, names if owner else sorted(names, key=_rank), infos, results))
    return tables


def release_of(column: str) -> Version | None:
    try:
        return Version(column)
    except InvalidVersion:
        return None


def _rank(column: str) -> tuple[int, Version]:
    if release := release_of(column):
        return 1, release
    return {"reported": 0, "latest": 2}.get(column, 3), Version("0")


def _table(owner: str, columns: list[str], cases: list[CaseInfo], results: list[Result]) -> Table:
    idle = _idle_backends(results)
    shown = [result for result in results if result.backend not in idle]
    lanes = _lanes(columns, shown)
    by_case: dict[str, list[Result]] = defaultdict(list)
    for result in shown:
        by_case[result.case].append(result)
    return Table(owner, lanes, [_row(case, by_case[case.id], lanes) for case in cases], idle)


def _idle_backends(results: list[Result]) -> dict[str, str]:
    active = {result.backend for result in results if result.status is not Status.SKIPPED}
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        if active and result.backend not in active:
            reasons[result.backend][first_line(result.detail)] += 1
    return {backend: counts.most_common(1)[0][0] for backend, counts in reasons.items()}


def _lanes(columns: list[str], results: list[Result]) -> list[Lane]:
    backends: dict[str, set[str]] = defaultdict(set)
    versions: dict[str, set[str]] = defaultdict(set)
    for result in results:
        backends[result.column].add(result.backend)
        if "jax" in result.packages:
            versions[result.column].add(result.packages["jax"])
    any_backend = min((result.backend for result in results), default="cpu")
    return [
        Lane(column, backend, min(versions[column]) if _is_alias(column, versions[column]) else "")
        for column in columns
        for backend in sorted(backends[column] or {any_backend})
    ]


def _is_alias(column: str, versions: set[str]) -> bool:
    return len(versions) == 1 and column not in versions


def _row(case: CaseInfo, results: list[Result], lanes: list[Lane]) -> CaseRow:
    roles = case.roles | {result.scenario: result.role for result in results}
    found = {(result.scenario, result.column, result.backend): result for result in results}
    scenarios = [
        ScenarioRow(name, role, [found.get((name, lane.column, lane.backend)) for lane in lanes])
        for name, role in sorted(roles.items(), key=lambda item: list(Role).index(item[1]))
    ]
    cells = []
    for index in range(len(lanes)):
        bugs = [row.results[index] for row in scenarios if row.role is Role.BUG]
        state = roll_up(result.status if result else None for result in bugs)
        cells.append(CaseCell(state, [r for row in scenarios if (r := row.results[index])]))
    return CaseRow(case, scenarios, cells)
