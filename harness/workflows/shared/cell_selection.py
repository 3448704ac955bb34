"""Chooses a few cells for each case: enough to show its bug once, and its fix once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packaging.version import Version

from harness.corpus.case import Case, Role
from harness.corpus.requirements import versions_of
from harness.environments.lock_files import Locks
from harness.expectations.evidence import Evidence, Place
from harness.plan.columns import JAX, LATEST, REPORTED, Column
from harness.results.model import LeftOut
from harness.verdict.status import Status, roll_up

_NONE = Version("0")
_TO_SHOW = (Status.REPRODUCED, Status.PASSED)


@dataclass(frozen=True)
class Choice:
    # By case. One whose evidence does not show its bug on any column is absent.
    columns: dict[str, list[Column]]
    left_out: list[LeftOut]


def choose_cells(
    cases: Sequence[Case],
    evidence: Mapping[str, Evidence],
    pool: Sequence[Column],
    locks: Locks,
    settled: Mapping[str, Sequence[Column]],
) -> Choice:
    """`settled` has the columns of the cases for which nothing is to be chosen."""
    places = (place for each in evidence.values() for place in each.seen)
    newest = max((dict(place.versions).get(JAX, _NONE) for place in places), default=_NONE)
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
    for id, states in kept.items():
        if Status.REPRODUCED not in states.values():
            continue
        chosen = list(settled.get(id) or (column for column in states if column.is_moving))
        for wanted in () if id in settled else _TO_SHOW:
            showing = [column for column, state in states.items() if state is wanted]
            if showing and not set(showing) & set(chosen):
                chosen.append(max(showing, key=lambda c: (c.version != REPORTED, uses[c, wanted])))
        choice.columns[id] = chosen
        choice.left_out.extend(
            LeftOut(id, column.name, state)
            for column, state in states.items()
            if all(column.name != each.name for each in chosen)
        )
    return choice


def _kept_state(
    case: Case, evidence: Evidence, column: Column, locks: Locks, newest_jax: Version
) -> Status:
    """From the rows with the column's locked versions; for `latest`, from the newest row."""
    places = [p for p in evidence.seen if p.backend == "cpu" and JAX in dict(p.versions)]
    if column == Column(LATEST, LATEST):
        places = sorted((p for p in places if (JAX, newest_jax) in p.versions), key=_age)[-1:]
    else:
        pins = versions_of(locks.pins_of(column.lock_name, case.id))
        pins["python"] = locks.python_of(column.lock_name, case.id)
        places = [
            place
            for place in places
            if all(pins.get(name) and Version(pins[name]) == v for name, v in place.versions)
        ]
    statuses = {name: status for place in places for name, status in evidence.seen[place].items()}
    return roll_up(statuses.get(each.name) for each in case.scenarios if each.role is Role.BUG)


def _age(place: Place) -> tuple[list[Version], int]:
    """A column takes the newest packages, but the oldest Python that they allow."""
    versions = dict(place.versions)
    python = versions.pop("python", _NONE)
    return list(versions.values()), -python.minor
