"""A run's verdict in words. Every format takes them from here, so that none can look greener."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from harness.basics.clock import now
from harness.corpus.case import Role
from harness.reports.wording import count, first_line, join, when
from harness.results.model import Result, Run, RunVerdict
from harness.verdict.status import News, Status

MAX_READINGS = 20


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
    # What a whole run still did not show, in sentences.
    unshown: list[str]
    problems: list[Problem]
    notes: list[str]
    tally: dict[Status, int]


def overview_of(run: Run) -> Overview:
    statuses = Counter(result.status for result in run.results)
    unshown = _unshown(run)
    errors: dict[str, list[Result]] = {}
    for result in run.results:
        if result.status is Status.ERROR:
            errors.setdefault(first_line(result.detail), []).append(result)
    return Overview(
        *_headline(run, list(unshown)),
        gaps=_gaps(run),
        unshown=list(unshown.values()),
        problems=[Problem(reason, results) for reason, results in errors.items()],
        notes=_notes(run),
        tally={status: statuses[status] for status in Status if statuses[status]},
    )


def overview_in_progress(run: Run) -> Overview:
    news = sum(bool(result.news) for result in run.results)
    ran = sum(result.status.ran for result in run.results)
    return replace(
        overview_of(run),
        tone=Tone.NEWS if news else Tone.NEUTRAL,
        headline=f"In progress: {count(ran, 'result')} so far"
        + (f", {news:,} news" if news else ""),
        label="in progress",
        gaps=[
            f"Written at {when(now())}. The page reloads by itself; "
            "if that time stops moving, the run was killed."
        ],
        unshown=[],
    )


def _headline(run: Run, unshown: list[str]) -> tuple[Tone, str, str]:
    match run.verdict:
        case RunVerdict.NEWS:
            news = Counter(result.news for result in run.results)
            label = ", ".join(f"{news[kind]:,} {kind}" for kind in News if news[kind])
            if run.is_incomplete:
                return Tone.NEWS, f"News in an incomplete run: {label}", f"{label}, incomplete"
            return Tone.NEWS, f"News: {label}", label
        case RunVerdict.NOTHING_RAN:
            return Tone.INCOMPLETE, "Nothing could run", "nothing ran"
        case RunVerdict.INCOMPLETE:
            return Tone.INCOMPLETE, "Incomplete run: no news in the part that ran", "incomplete"
        case RunVerdict.NO_NEWS:
            return _no_news(run, unshown)


def _no_news(run: Run, unshown: list[str]) -> tuple[Tone, str, str]:
    if run.missing_shards:
        shard = f"shard {run.shards[0]}"
        return Tone.NEUTRAL, f"No news in {shard}", f"{shard} only"
    if unshown:
        return Tone.INCOMPLETE, f"No news, but {unshown[0]}", unshown[0]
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
    gaps = list(run.mismatches)
    if run.partial:
        gaps.append("The run was interrupted; the cells that did not finish are absent.")
    if run.merged and (missing := [str(shard) for shard in run.missing_shards]):
        subject = "Shard {} is" if len(missing) == 1 else "Shards {} are"
        gaps.append(f"{subject.format(join(missing))} missing; those cells are absent.")
    splits = {(shard.plan, shard.count) for shard in run.missing_shards}
    if run.merged and len(splits) > 1:
        gaps.append("The shards come from different plans; give every machine the same arguments.")
    if run.verdict is RunVerdict.NOTHING_RAN:
        gaps.append("No scenario ran, so this run says nothing about any bug.")
    return gaps


def _unshown(run: Run) -> dict[str, str]:
    """By a few words for the badge, the sentence that says it in full."""
    if run.verdict is RunVerdict.NOTHING_RAN:
        return {}
    unshown = {}
    bugs = {result.status for result in run.results if result.role is Role.BUG}
    if not any(status.is_evidence for status in bugs):
        unshown["no bug was tested"] = (
            "Every bug scenario was masked or did not run, so this run says nothing about any bug."
        )
    by_column: dict[str, list[Result]] = {}
    for result in run.results:
        by_column.setdefault(result.column, []).append(result)
    idle = [n for n, found in by_column.items() if all(r.status is Status.SKIPPED for r in found)]
    if idle:
        first = min(by_column[idle[0]], key=lambda result: result.backend)
        label = f"{idle[0]} skipped" if len(idle) == 1 else f"{len(idle)} columns skipped"
        unshown[label] = f"Nothing ran on {join(idle, 6)}: {first_line(first.detail).rstrip('.')}."
    return unshown


def _notes(run: Run) -> list[str]:
    notes = [case.reading for case in run.cases if case.reading][:MAX_READINGS]
    if run.left_out:
        notes.append(
            f"{count(len(run.left_out), 'cell')} not run here: this profile runs only some cells "
            "and scenarios, to save time. --profile full runs them all."
        )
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
