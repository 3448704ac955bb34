"""A run as text for the terminal, news first."""

from collections.abc import Iterator, Sequence
from itertools import islice

from harness.corpus.case import Role
from harness.reports.console import Heading, Part, Rows
from harness.reports.output_diff import printed_lines
from harness.reports.run.news import NewsItem, change_items, news_items
from harness.reports.run.overview import overview_of
from harness.reports.wording import count, join
from harness.results.model import Result, Run, Shard
from harness.verdict.status import GRAVEST_FIRST, Status, roll_up

_MAX_TABLE_COLUMNS = 6
_MAX_PRINTED_LINES = 120


def describe_result(result: Result) -> str:
    status = f"{result.news.upper()}, {result.status}" if result.news else str(result.status)
    timing = f"cached {result.date[:10]}" if result.cached else f"{result.duration:.1f} s"
    where = f"{result.case} {result.scenario} on {result.column} {result.backend}"
    return f"{status}: {where} ({timing})" + (f": {result.detail[:160]}" if result.detail else "")


def summary(run: Run) -> Iterator[Part]:
    """What `run` prints at its end: the verdict, the news, a table, and what did not run."""
    overview = overview_of(run)
    yield Heading(f"{overview.headline}.")
    yield from (f"  {describe_result(result)}" for result in run.results if result.news)
    ran = [result for result in run.results if result.status is not Status.SKIPPED]
    columns = list(dict.fromkeys((result.column, result.backend) for result in ran))
    if 0 < len(columns) <= _MAX_TABLE_COLUMNS:
        yield _table(run.results, columns)
    yield from islice(printed_lines(run), _MAX_PRINTED_LINES)
    yield from (case.reading for case in run.cases if case.reading)
    yield from (*overview.gaps, *overview.unshown, *_reasons(run.results))
    yield from (f"warning: {text}" for text in run.warnings)
    counts, cached = overview.tally, sum(result.cached for result in run.results)
    totals = ", ".join(f"{status} {counts[status]}" for status in GRAVEST_FIRST if status in counts)
    yield f"Scenarios: {totals or 'none'}" + (f" ({cached} cached)." if cached else ".")


def _table(results: Sequence[Result], columns: Sequence[tuple[str, str]]) -> Rows:
    """A row for each case, by its bug scenarios; for a single case, a row for each scenario."""
    one_case = len({result.case for result in results}) == 1
    rows: dict[str, dict[tuple[str, str], list[Status]]] = {}
    for result in results:
        if one_case or result.role is Role.BUG:
            row = f"{result.scenario} ({result.role})" if one_case else result.case
            cell = rows.setdefault(row, {}).setdefault((result.column, result.backend), [])
            cell.append(result.status)
    headers = [name if backend == "cpu" else f"{name} {backend}" for name, backend in columns]
    lines = [
        [row, *(roll_up(cells[column]) if column in cells else "" for column in columns)]
        for row, cells in rows.items()
    ]
    return Rows(["", *headers], lines)


def _reasons(results: Sequence[Result]) -> Iterator[str]:
    grouped: dict[tuple[Status, str], list[Result]] = {}
    for result in results:
        if not result.status.ran or (result.status is Status.FAILED and not result.news):
            grouped.setdefault((result.status, result.detail), []).append(result)
    for (status, detail), group in sorted(grouped.items(), key=lambda item: item[0][0]):
        cases, columns = {r.case for r in group}, dict.fromkeys(r.column for r in group)
        who = group[0].case if len(cases) == 1 else f"{len(cases)} cases"
        where = ", ".join(columns) if len(columns) < 4 else f"{len(columns)} columns"
        yield f"{status}: {who} on {where}: {detail}"


MAX_NEWS_ITEMS = 20


def overview_lines(run: Run) -> Iterator[str]:
    overview = overview_of(run)
    yield f"{overview.headline}."
    yield from overview.gaps
    yield from overview.unshown
    yield from _news_lines(news_items(run) + change_items(run))
    for problem in overview.problems:
        yield f"error: {count(len(problem.results), 'result')}: {problem.reason}"
    yield from (f"warning: {text}" for text in run.warnings)
    yield from overview.notes


def shard_line(shard: Shard, cells: int) -> str:
    remark = "" if cells else "; there are more shards than environments"
    return f"Shard {shard}: {count(cells, 'cell')}{remark}."


def history_lines(run: Run) -> Iterator[str]:
    if not run.earlier_runs:
        yield "History: there is no earlier run to compare with."
        return
    yield f"History: {count(len(run.changes), 'change')}."
    changed = {(change.case, change.column, change.backend) for change in run.changes}
    news = [s for s in news_items(run) if (s.case, s.column, s.backend) in changed]
    yield from _news_lines(news + change_items(run))


def _news_lines(items: list[NewsItem]) -> Iterator[str]:
    for item in items[:MAX_NEWS_ITEMS]:
        cause = f" What differs: {join(item.differences, 8)}." if item.differences else ""
        yield (
            f"  {item.case} {join(item.scenarios, 4)} on {item.column} {item.backend}: "
            f"{item.sentence}.{cause}"
        )
    if len(items) > MAX_NEWS_ITEMS:
        yield f"  and {len(items) - MAX_NEWS_ITEMS:,} more."
