"""News and changes, told as sentences."""

from dataclasses import dataclass, field

from harness.reports.wording import first_line, when
from harness.results.model import Change, Result, Run
from harness.verdict.status import News, Status

NEWS_SENTENCES = {
    News.FIXED: "passes, where a failure was expected",
    News.REGRESSED: "fails, where a pass was expected",
    News.CHANGED: "fails otherwise than expected",
    News.FIRST: "differs from its rules, on a backend or machine that it has no evidence from",
}


@dataclass(frozen=True)
class NewsItem:
    """Scenarios of one case that did the same thing on one column and backend."""

    # A kind of news, "unstable", or the status that a cell moved to.
    kind: str
    case: str
    column: str
    backend: str
    sentence: str
    detail: str
    # What differs from the earlier run; None where there is nothing to compare.
    differences: tuple[str, ...] | None
    scenarios: list[str] = field(default_factory=list, compare=False)


def news_items(run: Run) -> list[NewsItem]:
    """Results that contradict their case's header, regressions first."""
    order = [News.REGRESSED, News.CHANGED, News.FIXED, News.FIRST]
    items = _tell(run, [result for result in run.results if result.news])
    return sorted(items, key=lambda item: order.index(News(item.kind)))


def change_items(run: Run) -> list[NewsItem]:
    """Results that differ from the history without being news."""
    changed = {change.key for change in run.changes}
    return _tell(run, [r for r in run.results if r.key in changed and not r.news])


def _tell(run: Run, results: list[Result]) -> list[NewsItem]:
    changes = {change.key: change for change in run.changes}
    items: dict[NewsItem, NewsItem] = {}
    for result in results:
        change = changes.get(result.key)
        item = NewsItem(
            kind=result.news or ("unstable" if result.unstable else result.status),
            case=result.case,
            column=result.column,
            backend=result.backend,
            sentence=_sentence(result, change),
            detail="" if result.status is Status.PASSED else first_line(result.detail),
            differences=tuple(change.differences) if change and result.status.ran else None,
        )
        items.setdefault(item, item).scenarios.append(result.scenario)
    return list(items)


def _sentence(result: Result, change: Change | None) -> str:
    parts = [NEWS_SENTENCES[result.news]] if result.news else []
    if change and change.before is change.after:
        parts.append(f"has another signature than on {when(change.since)}")
    elif change:
        parts.append(f"went from {change.before} ({when(change.since)}) to {change.after}")
    if result.unstable:
        parts.append("is unstable")
    if result.cached:
        parts.append(f"is a cached result of {when(result.date)}")
    return "; it ".join(parts)
