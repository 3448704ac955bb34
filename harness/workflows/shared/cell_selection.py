"""Chooses a few cells for each case: enough to show its bug once, and its fix once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.version import Version

from harness.corpus.case import Case, Role
from harness.corpus.conditions import Coordinates
from harness.corpus.requirements import versions_of
from harness.environments.lock_files import Locks
from harness.expectations.bug_history import history_of
from harness.expectations.evidence import Evidence, exact_pins
from harness.expectations.observation import Observation
from harness.expectations.ranking import rank
from harness.plan.columns import JAX, LATEST, REPORTED, Column
from harness.results.model import CaseInfo, LeftOut
from harness.verdict.status import Status, roll_up

_NONE = Version("0")
_TO_SHOW = (Status.REPRODUCED, Status.PASSED)


@dataclass(frozen=True)
class Choice:
    # By case. One whose evidence does not show its bug on any column is absent.
    columns: dict[str, list[Column]]
    left_out: list[LeftOut]


@dataclass(frozen=True)
class Limit:
    """Only so many cases, the most important, get more than the moving columns: some of these."""

    cases: int
    columns: Sequence[Column]


def choose_cells(
    cases: Sequence[Case],
    evidence: Mapping[str, Evidence],
    pool: Sequence[Column],
    locks: Locks,
    settled: Mapping[str, Sequence[Column]],
    limit: Limit | None = None,
) -> Choice:
    """Chooses each case's columns from the pool, but for the cases that `settled` has."""
    rows = (row for each in evidence.values() for row in each.seen)
    newest = max((row.versions.get(JAX, _NONE) for row in rows), default=_NONE)
    kept = {
        case.id: {
            column: _kept_state(case, evidence[case.id], column, locks, newest)
            for column in pool
            if column.covers(case)
        }
        for case in cases
    }
    # A column that serves many cases spares a download; `reported` is another release for each.
    uses = Counter(pair for states in kept.values() for pair in states.items())
    choice = Choice({}, [])
    room = limit.cases if limit else len(cases)
    for case in sorted(cases, key=lambda each: rank(history_of(_rated(each)))):
        id, states = case.id, kept[case.id]
        if Status.REPRODUCED not in states.values():
            continue
        chosen = list(settled.get(id) or (column for column in states if column.is_moving))
        if id not in settled and room:
            offered = {c: s for c, s in states.items() if not limit or c in limit.columns}
            shown = {states[column] for column in chosen}
            more = _showing(offered, [each for each in _TO_SHOW if each not in shown], uses)
            chosen += more
            room -= bool(more)
        choice.columns[id] = chosen
        choice.left_out.extend(
            LeftOut(id, column.name, state)
            for column, state in states.items()
            if all(column.name != each.name for each in chosen)
        )
    return choice


def _rated(case: Case) -> CaseInfo:
    return CaseInfo(case.id, tags=list(case.tags), rating=case.rating)


def _showing(
    states: Mapping[Column, Status],
    wanted: Sequence[Status],
    uses: Counter[tuple[Column, Status]],
) -> list[Column]:
    """For each wanted status, the column that shows it and that the most cases can share."""
    found = []
    for status in wanted:
        if showing := [column for column, state in states.items() if state is status]:
            found.append(max(showing, key=lambda c: (c.version != REPORTED, uses[c, status])))
    return found


def _kept_state(
    case: Case, evidence: Evidence, column: Column, locks: Locks, newest_jax: Version
) -> Status:
    """From the rows with the column's locked versions; for `latest`, from the newest row."""
    rows = [row for row in evidence.seen if row.where.backend == "cpu" and JAX in row.versions]
    if column == Column(LATEST, LATEST):
        rows = sorted((row for row in rows if row.versions[JAX] == newest_jax), key=_age)[-1:]
    else:
        pins = versions_of(locks.pins_of(column.lock_name, case.id))
        locked = set(exact_pins(Coordinates(pins, locks.python_of(column.lock_name, case.id))))
        rows = [row for row in rows if set(exact_pins(row.where)) <= locked]
    statuses = {name: status for row in rows for name, status in row.statuses.items()}
    return roll_up(statuses.get(each.name) for each in case.scenarios if each.role is Role.BUG)


def _age(row: Observation) -> tuple[list[Version], int]:
    """A column takes the newest packages, but the oldest Python that they allow."""
    versions = dict(exact_pins(row.where))
    python = versions.pop("python", _NONE)
    return list(versions.values()), -python.minor
