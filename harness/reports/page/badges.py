"""The badges: a run's verdict, and two that a library can show."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.expectations.libraries.table import LibraryTable
from harness.reports.answers.libraries import span
from harness.reports.page.catalog import file_name
from harness.reports.page.releases import ReleaseNotes
from harness.reports.run.overview import Tone
from harness.reports.wording import count

COLOURS = {
    Tone.NEWS: "#c62f3e",
    Tone.INCOMPLETE: "#a35c00",
    Tone.NEUTRAL: "#66707d",
    Tone.QUIET: "#1f7a45",
}


@dataclass(frozen=True)
class Badge:
    path: str
    label: str
    colour: str


def badges_of(
    package: str, notes: Sequence[ReleaseNotes], table: LibraryTable | None
) -> list[Badge]:
    """One for its known bugs and one for the JAX that it works with, where each is known."""
    name, badges = file_name(package), []
    if ran := [each for each in notes if each.ran]:
        counts, version = ran[-1].counts, ran[-1].release.version
        label, tone = f"no known bug in {version}", Tone.QUIET
        if counts["present"]:
            label, tone = f"{count(counts['present'], 'known bug')} in {version}", Tone.INCOMPLETE
        elif counts["undecided"]:
            label, tone = f"{counts['undecided']:,} undecided in {version}", Tone.NEUTRAL
        badges.append(Badge(f"badges/{name}.svg", label, COLOURS[tone]))
    if rows := [row for row in table.rows(package) if row.release.runs] if table else []:
        row = rows[-1]
        newest: list[str] = []
        for jax in reversed(row.columns):
            if row.works_with(jax):
                newest.append(jax)
            elif newest:
                break
        label, tone = f"{row.release.version}: no JAX is known to work", Tone.NEUTRAL
        if newest:
            label = f"{row.release.version} works with jax {span(newest[-1], newest[0])}"
            tone = Tone.QUIET if newest[0] == row.columns[-1] else Tone.NEUTRAL
        badges.append(Badge(f"badges/{name}-with-jax.svg", label, COLOURS[tone]))
    return badges
