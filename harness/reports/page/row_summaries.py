"""One plain sentence for a row of the table: its bug's history or, with no rules, its columns."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from packaging.version import Version

from harness.corpus.case import Role
from harness.expectations.bug_history import BugHistory
from harness.reports.bug_history import scenario_verb, tell, tell_scenario
from harness.reports.run.grid import CaseRow, Lane, ScenarioRow, release_of
from harness.reports.wording import join, look_of
from harness.verdict.status import Status

SEEN, FAILS, PASSES = (look_of(s).verb for s in (Status.REPRODUCED, Status.FAILED, Status.PASSED))
SHORTEST_RANGE = 3


def summarize_case(row: CaseRow, lanes: Sequence[Lane], history: BugHistory | None = None) -> str:
    if history and _can_tell(history):
        return tell(history)
    verbs = [look_of(cell.state).verb for cell in row.cells]
    return _summarize(verbs, lanes, _last_seen(row.scenarios))


def summarize_scenario(
    scenario: ScenarioRow, row: CaseRow, lanes: Sequence[Lane], history: BugHistory | None = None
) -> str:
    if history and _can_tell(history):
        return tell_scenario(history, scenario.name)
    verbs = [
        scenario_verb(scenario.role, result.status, cell.state) if result else None
        for result, cell in zip(scenario.results, row.cells, strict=True)
    ]
    return _summarize(verbs, lanes, _last_seen([scenario]))


def _can_tell(history: BugHistory) -> bool:
    packages = set(history.packages)
    return bool(history.bug_whens) and any(packages & set(t.versions) for t in history.observations)


def _last_seen(scenarios: Sequence[ScenarioRow]) -> Version | None:
    """The newest JAX with the bug. `reported` stands first in the table, but can be any release."""
    releases = (
        release_of(result.packages.get("jax", result.column))
        for scenario in scenarios
        for result in scenario.results
        if result and scenario.role is Role.BUG and result.status is Status.REPRODUCED
    )
    return max(filter(None, releases), default=None)


def _summarize(
    verbs: Sequence[str | None], lanes: Sequence[Lane], last_seen: Version | None
) -> str:
    by_backend: dict[str, dict[str, str | None]] = defaultdict(dict)
    for lane, verb in zip(lanes, verbs, strict=True):
        by_backend[lane.backend][lane.column] = verb
    sentences = {backend: _sentence(found, last_seen) for backend, found in by_backend.items()}
    if len(distinct := set(sentences.values())) > 1:
        return ". ".join(f"{backend}: {sentence}" for backend, sentence in sentences.items())
    return min(distinct, default="not tested")


def _sentence(verbs: dict[str, str | None], last_seen: Version | None) -> str:
    tested = {column: verb for column, verb in verbs.items() if verb}
    if len(tested) > SHORTEST_RANGE and len(only := set(tested.values())) == 1:
        return f"{only.pop()} on all {len(tested)} columns tested"
    fixed = _passing_tail(verbs, last_seen)
    places: dict[str, list[str]] = defaultdict(list)
    # An untested release breaks a range, as one with another outcome does.
    for (verb, is_release), group in groupby(verbs, lambda c: (verbs[c] or None, _is_release(c))):
        columns = list(group)
        if not verb:
            continue
        if columns == fixed:
            places[verb].append(f"{columns[0]} ({len(columns)} tested)")
        elif is_release and len(columns) >= SHORTEST_RANGE:
            places[verb].append(f"{columns[0]} to {columns[-1]} ({len(columns)} tested)")
        else:
            places[verb] += columns
    clauses = []
    for verb, names in places.items():
        if verb == PASSES and fixed:
            others = f" and on {join(names[1:])}" if names[1:] else ""
            clauses.append(f"{verb} from {names[0]}{others}")
        else:
            clauses.append(f"{verb} on {join(names)}")
    return "; ".join(clauses) or "not tested"


def _passing_tail(verbs: dict[str, str | None], last_seen: Version | None) -> list[str]:
    """The unbroken releases that pass, if the bug was seen before them and nothing fails after."""
    columns = list(verbs)
    tail = [column for column in columns if verbs[column] == PASSES and _is_release(column)]
    if len(tail) < 2 or last_seen is None or last_seen >= Version(tail[0]):
        return []
    start = columns.index(tail[0])
    before = {verbs[column] for column in columns[:start]}
    after = {verbs[column] for column in columns[start:]}
    unbroken = columns[start : start + len(tail)] == tail
    fixed = SEEN in before and PASSES not in before and not after & {SEEN, FAILS}
    return tail if unbroken and fixed else []


@cache
def _is_release(column: str) -> bool:
    return release_of(column) is not None
