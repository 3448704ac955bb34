"""What each release broke and fixed, for its page, the feed and the upgrade view."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.expectations.affected import Answer
from harness.expectations.libraries.jax_names import DefaultChange, DrawsChange, Presence
from harness.expectations.libraries.measured import State
from harness.expectations.libraries.table import LibraryTable
from harness.expectations.libraries.working_sets import working_rows
from harness.expectations.timeline import Edge
from harness.reports.answers.libraries import edge_error, span
from harness.reports.page.catalog import Bug, Catalog, Release, known_among


@dataclass(frozen=True)
class Turn:
    """A bug that began or ended."""

    bug: Bug
    edge: Edge
    # Whether the release just before was run, so that the change is this release's own.
    is_exact: bool


@dataclass(frozen=True)
class BrokenLibrary:
    name: str
    # Its releases that worked with the JAX before.
    releases: str
    state: State
    error: str
    # The next release that works, or else the newest earlier one; empty if none is known to.
    way_out: str


@dataclass
class ReleaseNotes:
    release: Release
    began: list[Turn] = field(default_factory=list)
    fixed: list[Turn] = field(default_factory=list)
    present: list[Bug] = field(default_factory=list)
    undecided: list[Bug] = field(default_factory=list)
    # How many cases ran on this very release.
    ran: int = 0
    # The rest is of JAX alone. None where no library was measured on it and on the one before.
    libraries: list[BrokenLibrary] | None = None
    removed: list[tuple[str, str]] = field(default_factory=list)
    defaults: list[DefaultChange] = field(default_factory=list)
    draws: list[DrawsChange] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        present = known_among(self.present)
        return {
            "began": known_among(turn.bug for turn in self.began),
            "fixed": known_among(turn.bug for turn in self.fixed),
            "present": present,
            "undecided": known_among([*self.present, *self.undecided]) - present,
        }


def release_notes(catalog: Catalog) -> dict[str, list[ReleaseNotes]]:
    """By package, oldest first."""
    notes = {package: list(map(ReleaseNotes, its)) for package, its in catalog.releases.items()}
    for bug in catalog.bugs:
        for timeline in bug.timelines:
            its = notes[timeline.package]
            for each, point in zip(its, timeline.points, strict=True):
                each.ran += point.was_run
                # With a second package in play, runs on both sides do not tell.
                if point.answer is Answer.UNDECIDED or (timeline.others and not point.was_run):
                    each.undecided.append(bug)
                elif point.answer is Answer.AFFECTED:
                    each.present.append(bug)
            releases = [point.release for point in timeline.points]
            for edge in timeline.edges:
                place = releases.index(edge.after)
                # Only the table of libraries lists every release, and gives the dates.
                before = its[place - 1].release
                turn = Turn(bug, edge, before.version == edge.before and bool(before.date))
                (its[place].fixed if edge.is_fix else its[place].began).append(turn)
    if catalog.libraries:
        for each in notes.get("jax", ()):
            _add_measured(each, catalog.libraries)
    return notes


def _add_measured(notes: ReleaseNotes, table: LibraryTable) -> None:
    jax, columns = str(notes.release.version), [each.version for each in table.jax.releases]
    if jax not in columns[1:]:
        return
    before = columns[columns.index(jax) - 1]
    rows = (row for name in table.libraries for row in table.rows(name))
    if any(row.cell(p, before) and row.cell(p, jax) for row in rows for p in row.release.parts):
        notes.libraries = list(_broken(table, before, jax))
    names = table.jax_names
    notes.defaults = [change for change in names.default_changes if change.release == jax]
    notes.draws = [change for change in names.draws_changes if change.release == jax]
    notes.removed = [
        (name, names.fate(name, jax).replacement)
        for group in names.stored.groups
        if group.since.get(jax) is Presence.ABSENT
        for name in (f"{group.module}.{each}" for each in group.names)
    ]


def _broken(table: LibraryTable, before: str, jax: str) -> Iterator[BrokenLibrary]:
    for name in table.libraries:
        rows = table.rows(name)
        found = {
            row: (part, cell.state)
            for row in rows
            for part in row.release.parts
            if (old := row.cell(part, before)) and old.state is State.WORKS
            if (cell := row.cell(part, jax)) and cell.state is not State.WORKS
        }
        if not found:
            continue
        first, last = next(iter(found)), next(reversed(found))
        part, state = found[last]
        stretch = next(each for each in last.stretches(part) if jax in each.releases)
        working = working_rows(table, name, jax)
        later = [row for row in working if rows.index(row) > rows.index(last)]
        way_out = later[:1] or working[-1:]
        versions = [row.release.version for row in found]
        is_unbroken = rows.index(last) - rows.index(first) + 1 == len(found)
        yield BrokenLibrary(
            name,
            span(versions[0], versions[-1]) if is_unbroken else ", ".join(versions),
            state,
            edge_error(last, part, stretch, is_first=False),
            way_out[0].release.version if way_out else "",
        )


def upgrade_data(notes: dict[str, list[ReleaseNotes]]) -> dict[str, list[dict[str, object]]]:
    """For the script: what each release changes, apart from the bugs."""
    return {
        package: [
            {
                "version": str(each.release.version),
                "page": each.release.page,
                "ran": each.ran,
                "yanked": each.release.is_yanked and (each.release.yank_reason or True),
                "libraries": [broken.name for broken in each.libraries or ()],
                "removed": len(each.removed),
                "defaults": [[d.setting, d.before, d.after] for d in each.defaults],
                "draws": bool(each.draws),
            }
            for each in its
        ]
        for package, its in notes.items()
    }
