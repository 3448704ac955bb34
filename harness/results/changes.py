"""Compares a run with the records before it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from harness.corpus.case import Role
from harness.results.history_record import PastResult, Record, StoredEnvironment
from harness.results.model import Change, Key, Run, Trail
from harness.verdict.status import Status, roll_up

TRAIL_LENGTH = 13


def compare(run: Run, current: Record, earlier: Sequence[Record]) -> Run:
    """The run with its changes, unstable marks and trails. `earlier` comes oldest first."""
    past: dict[Key, list[PastResult]] = defaultdict(list)
    for record in earlier:
        for key, observation in record.observations():
            past[key].append(observation)
    changes = []
    unstable = set()
    for key, latest in current.observations():
        if before := _changed_from(latest, past[key]):
            differences = _differences(before, latest) if latest.status.ran else []
            changes.append(Change(*key, before.status, latest.status, before.date, differences))
        if any(_is_flip(observation, latest) for observation in past[key]):
            unstable.add(key)
    shown = earlier[-TRAIL_LENGTH:]
    return replace(
        run,
        results=[replace(r, unstable=True) if r.key in unstable else r for r in run.results],
        earlier_runs=[record.date for record in shown],
        changes=changes,
        trails=_trails(run, shown),
    )


def _changed_from(latest: PastResult, past: list[PastResult]) -> PastResult | None:
    if not latest.status.ran:
        # A cell that stops running is told once, on the first run without it.
        return past[-1] if past and past[-1].status.ran else None
    # A night on which the cell could not run must not hide a change across it.
    before = next((observation for observation in reversed(past) if observation.status.ran), None)
    return before if before and _disagree(before, latest) else None


def _disagree(one: PastResult, other: PastResult) -> bool:
    return one.status is not other.status or one.signature != other.signature


def _is_flip(one: PastResult, other: PastResult) -> bool:
    return (
        _disagree(one, other)
        and one.status.ran
        and other.status.ran
        and (one.case_digest, one.setting) == (other.case_digest, other.setting)
    )


def _differences(before: PastResult, after: PastResult) -> list[str]:
    old, new = _inputs(before.setting), _inputs(after.setting)
    names = sorted(old.keys() | new.keys(), key=lambda name: (not name.startswith("jax"), name))
    differences = [
        f"{name} {old.get(name) or 'absent'} → {new.get(name) or 'absent'}"
        for name in names
        if old.get(name) != new.get(name)
    ]
    if before.case_digest != after.case_digest:
        differences.insert(0, "the case's text")
    return differences


def _inputs(setting: StoredEnvironment) -> dict[str, str]:
    inputs = {**setting.packages, "python": setting.python, "device": setting.device}
    for name, commit in setting.commits.items():
        inputs[name] = f"{inputs.get(name, '')}@{commit[:10]}"
    return inputs


def _trails(run: Run, records: Sequence[Record]) -> list[Trail]:
    moving = {column.name for column in run.columns if column.moving}
    places = sorted({(r.case, r.column, r.backend) for r in run.results if r.column in moving})
    states = [_case_states(record, moving) for record in records]
    return [
        Trail(*place, [night.get(place, Status.UNTESTED) for night in states])
        for place in places
        if any(night.get(place, Status.SKIPPED) is not Status.SKIPPED for night in states)
    ]


def _case_states(record: Record, columns: set[str]) -> dict[tuple[str, str, str], Status]:
    bugs: dict[str, list[str]] = defaultdict(list)
    statuses: dict[tuple[str, str, str], dict[str, Status]] = defaultdict(dict)
    for row in record.rows:
        if row.role is not Role.BUG:
            continue
        bugs[row.case].append(row.scenario)
        for cell in row.cells:
            setting = record.settings[cell.setting]
            if setting.column in columns:
                statuses[row.case, setting.column, setting.backend][row.scenario] = cell.status
    return {place: roll_up(map(found.get, bugs[place[0]])) for place, found in statuses.items()}
