"""The verdict on a whole run. Every format takes it from here, so that none can look greener."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from harness.reports.wording import count, first_line, join, when
from harness.results.model import Result, Run
from harness.verdict.status import News, Status


class Tone(StrEnum):
    NEWS = "news"
    INCOMPLETE = "incomplete"
    # Nothing is wrong with the run, but it cannot vouch for the whole table.
    NEUTRAL = "neutral"
    QUIET = "quiet"


@dataclass(frozen=True)
class Problem:
    """The results that ended in an error for one reason."""

    reason: str
    results: list[Result]


@dataclass(frozen=True)
class Overview:
    tone: Tone
    headline: str
    # The few words of a badge.
    label: str
    # Why results are absent, in sentences.
    gaps: list[str]
    problems: list[Problem]
    notes: list[str]
    tally: dict[Status, int]


def overview_of(run: Run) -> Overview:
    statuses = Counter(result.status for result in run.results)
    gaps = _gaps(run)
    errors: dict[str, list[Result]] = {}
    for result in run.results:
        if result.status is Status.ERROR:
            errors.setdefault(first_line(result.detail), []).append(result)
    return Overview(
        *_verdict(run, incomplete=bool(gaps or errors)),
        gaps=gaps,
        problems=[Problem(reason, results) for reason, results in errors.items()],
        notes=_notes(run),
        tally={status: statuses[status] for status in Status if statuses[status]},
    )


def _verdict(run: Run, incomplete: bool) -> tuple[Tone, str, str]:
    news = Counter(result.news for result in run.results)
    if label := ", ".join(f"{news[kind]:,} {kind}" for kind in News if news[kind]):
        if incomplete:
            return Tone.NEWS, f"News in an incomplete run: {label}", f"{label}, incomplete"
        return Tone.NEWS, f"News: {label}", label
    if not any(result.status.ran for result in run.results):
        return Tone.INCOMPLETE, "Nothing could run", "nothing ran"
    if incomplete:
        return Tone.INCOMPLETE, "Incomplete run: no news in the part that ran", "incomplete"
    if run.missing_shards:
        shard = f"shard {run.shards[0]}"
        return Tone.NEUTRAL, f"No news in {shard}", f"{shard} only"
    # Plain scripts and unstable results can fail without that being news.
    if failed := sum(result.status is Status.FAILED for result in run.results):
        headline = f"No news, but {count(failed, 'unexplained failure')}"
        return Tone.NEUTRAL, headline, f"{failed:,} failed"
    if run.changes:
        changes = count(len(run.changes), "change")
        return Tone.NEUTRAL, f"No news, but {changes} since earlier runs", f"no news, {changes}"
    if unstable := sum(result.unstable for result in run.results):
        headline = f"No news, but {count(unstable, 'unstable result')}"
        return Tone.NEUTRAL, headline, f"no news, {unstable:,} unstable"
    return Tone.QUIET, "No news", "no news"


def _gaps(run: Run) -> list[str]:
    gaps = []
    if run.partial:
        gaps.append("The run was interrupted; the cells that did not finish are absent.")
    if run.merged and (missing := [str(shard) for shard in run.missing_shards]):
        subject = "Shard {} is" if len(missing) == 1 else "Shards {} are"
        gaps.append(f"{subject.format(join(missing))} missing; those cells are absent.")
    splits = {(shard.plan, shard.count) for shard in run.missing_shards}
    if run.merged and len(splits) > 1:
        gaps.append("The shards come from different plans; give every machine the same arguments.")
    if not any(result.status.ran for result in run.results):
        gaps.append("No scenario ran, so this run says nothing about any bug.")
    return gaps


def _notes(run: Run) -> list[str]:
    notes = []
    if run.missing_shards and not run.merged:
        notes.append(f"This is shard {run.shards[0]} alone; jaxbugs report merges the shards.")
    if run.earlier_runs and not run.changes:
        notes.append(f"No result changed since the run of {when(run.earlier_runs[-1])}.")
    if days := sorted(result.date[:10] or when("") for result in run.results if result.cached):
        span = days[0] if days[0] == days[-1] else f"{days[0]} to {days[-1]}"
        notes.append(f"Cached: {len(days):,} of {count(len(run.results), 'result')}, from {span}.")
    if unstable := sum(result.unstable for result in run.results):
        notes.append(f"Unstable: {count(unstable, 'result')} flipped with nothing changed.")
    return notes
