"""How the known bugs stand on the newest release of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from harness.expectations.bug_history import BugHistory, history_of
from harness.expectations.defects import defects_among
from harness.reports.bug_history import tell_uncounted
from harness.reports.run.grid import CaseRow, Lane, Table, release_of
from harness.reports.wording import count
from harness.verdict.status import Status


@dataclass(frozen=True)
class Headline:
    column: str
    headline: str
    detail: str


def histories_in(tables: Sequence[Table]) -> dict[str, BugHistory]:
    return {row.info.id: _history(row) for table in tables for row in table.rows}


def newest_column(lanes: Sequence[Lane]) -> str:
    """A table has its releases in order, and then `latest`."""
    releases = [lane.column for lane in lanes if lane.column == "latest" or release_of(lane.column)]
    return releases[-1] if releases else ""


def headline_of(tables: Sequence[Table], histories: Mapping[str, BugHistory]) -> Headline | None:
    table = next((each for each in tables if not each.owner), None)
    if table is None or not (column := newest_column(table.lanes)):
        return None
    places = [index for index, lane in enumerate(table.lanes) if lane.column == column]
    known = [row for row in table.rows if histories[row.info.id].bug_whens]
    if not known:
        return None
    states = {row.info.id: {row.cells[index].state for index in places} for row in known}
    reproduced = [histories[id] for id, found in states.items() if Status.REPRODUCED in found]
    not_passing = [
        histories[id]
        for id, found in states.items()
        if found - {Status.SKIPPED, Status.UNTESTED} != {Status.PASSED}
    ]
    defects = defects_among(histories[id] for id in states)
    alive = defects_among(reproduced)
    silent = defects_among(history for history in reproduced if history.is_silent)
    uncounted = tell_uncounted(len(reproduced) - len(alive))
    version = table.lanes[places[0]].jax or column
    return Headline(
        column,
        f"{len(alive):,} of {count(len(defects), 'known bug')} "
        f"{'is' if len(alive) == 1 else 'are'} alive on jax {version}",
        f"Silent, with a wrong result and no error: {len(silent):,}. "
        f"Undecided there: {len(defects_among(not_passing) - alive):,}. {uncounted}".strip(),
    )


def _history(row: CaseRow) -> BugHistory:
    info = replace(row.info, roles={each.name: each.role for each in row.scenarios})
    return history_of(info, [result for cell in row.cells for result in cell.results])
