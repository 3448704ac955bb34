"""What the page shows of `downstream`: which libraries a JAX breaks, and why."""

from dataclasses import dataclass

from harness.corpus.workspace import BUNDLED
from harness.reports.upgrade import sentences
from harness.reports.upgrade.downstream import gravest_first, named, summaries
from harness.reports.wording import count
from harness.workflows.downstream.stored import FOLDER, Tested, read_all
from harness.workflows.upgrade.model import Upgrade, Verdict

# Stands on both sides of text that came from a run. The template shows that as code.
MARK = "\0"


@dataclass(frozen=True)
class LibraryRow:
    name: str
    verdict: Verdict
    gist: str
    date: str
    lead: list[str]
    sections: list[sentences.Section]
    footer: str


@dataclass(frozen=True)
class DownstreamSection:
    summaries: list[str]
    rows: list[LibraryRow]
    # The listed libraries that have no answer, as when a shard was lost.
    missing: list[str]
    mark: str = MARK


def downstream_section() -> DownstreamSection | None:
    """From the current folder's answers, or else those of the package. None without any."""
    libraries = read_all(FOLDER if FOLDER.is_dir() else BUNDLED / FOLDER)
    if not libraries:
        return None
    listed = max(libraries, key=lambda each: each.date).listed
    return DownstreamSection(
        summaries=list(summaries(libraries, _marked)),
        rows=list(map(_row, gravest_first(libraries))),
        missing=[name for name in listed if all(each.library != name for each in libraries)],
    )


def _row(tested: Tested) -> LibraryRow:
    answer = named(tested)
    return LibraryRow(
        name=answer.project,
        verdict=answer.verdict,
        gist=_gist(answer),
        date=tested.date[:10],
        lead=[sentences.headline(answer, _marked), *sentences.lead(answer, _marked)],
        sections=sentences.sections(answer, _marked),
        footer=" ".join(sentences.footer(answer, _marked)),
    )


def _gist(answer: Upgrade) -> str:
    total = count(len(answer.passed_before), "test")
    gist = f"{answer.passed_after:,} of {total} pass" if answer.is_compared else "not compared"
    if answer.verdict is Verdict.SAFE:
        gist = f"none of {total} breaks"
    if answer.breaks:
        broken = sum(len(each.tests) for each in answer.breaks)
        causes = dict.fromkeys(each.cause for each in answer.breaks)
        gist = f"{broken:,} of {total}: {', '.join(causes)}"
    if answer.already_failing:
        gist += f"; {len(answer.already_failing):,} more failed already on jax {answer.old}"
    return gist


def _marked(text: str) -> str:
    return f"{MARK}{sentences.plain(text).replace(MARK, '')}{MARK}"
