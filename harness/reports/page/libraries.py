"""What the page shows of the table of libraries against JAX."""

from dataclasses import dataclass
from itertools import groupby

from packaging.version import Version

from harness.expectations.libraries.measured import State
from harness.expectations.libraries.table import LibraryTable, Row
from harness.expectations.libraries.working_sets import newest_set
from harness.reports.answers.libraries import edge_error, requirement_lines, span


@dataclass(frozen=True)
class Segment:
    state: State
    # Its place in the bar, as CSS counts grid lines.
    start: int
    width: int
    # The same count for each release in it that was run.
    seen: list[int]
    releases: str
    error: str


@dataclass(frozen=True)
class Bar:
    library: str
    version: str
    label: str
    segments: list[Segment]


@dataclass(frozen=True)
class LibrarySection:
    python: str
    columns: list[str]
    # Each minor series of JAX, with how many releases it has.
    series: list[tuple[str, int]]
    # By library, newest release first. A release has a bar for each part.
    bars: dict[str, list[list[Bar]]]
    # By JAX release, the lines of a requirements file.
    sets: dict[str, str]
    last_run: str


def library_section(table: LibraryTable) -> LibrarySection | None:
    """None if nothing has been measured."""
    columns = [column.version for column in table.jax.releases]
    rows = {name: table.rows(name)[::-1] for name in table.libraries}
    dates = [run.date for its in rows.values() for row in its for run in row.release.runs.values()]
    if not dates:
        return None
    series = groupby(columns, key=lambda jax: ".".join(map(str, Version(jax).release[:2])))
    return LibrarySection(
        python=table.jax.python,
        columns=columns,
        series=[(name, len(list(releases))) for name, releases in series],
        bars={name: list(map(bars_of, its)) for name, its in rows.items() if its},
        sets={
            column.version: "\n".join(requirement_lines(column, newest_set(table, column.version)))
            for column in table.jax.releases
        },
        last_run=max(dates),
    )


def bars_of(row: Row) -> list[Bar]:
    """A bar for each part of a library release."""
    bars = []
    for part in row.release.parts:
        segments = [
            Segment(
                state=stretch.state,
                start=row.columns.index(stretch.first) + 1,
                width=len(stretch.releases),
                seen=[n for n, jax in enumerate(stretch.releases, 1) if jax in row.release.runs],
                releases=span(stretch.first, stretch.last),
                error=edge_error(row, part, stretch, is_first=place == 0),
            )
            for place, stretch in enumerate(row.stretches(part))
        ]
        name = part if len(row.release.parts) > 1 else row.library.name
        yanked = " (yanked)" if row.release.yanked else ""
        label = f"{name} {row.release.version}{yanked}"
        bars.append(Bar(row.library.name, row.release.version, label, segments))
    return bars
