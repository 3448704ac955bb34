"""A run as text for the terminal, news first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.corpus.case import Role
from harness.reports.console import printable
from harness.reports.output_diff import printed_lines
from harness.reports.run.news import NewsItem, change_items, news_items
from harness.reports.run.overview import overview_of
from harness.reports.wording import count, join, look_of
from harness.results.model import Result, Run, Shard
from harness.verdict.status import GRAVEST_FIRST, Status, roll_up

_MAX_TABLE_COLUMNS = 6
_MAX_PRINTED_LINES = 120


def describe_result(result: Result) -> str:
    status = f"{result.news.upper()}, {result.status}" if result.news else str(result.status)
    timing = f"cached {result.date[:10]}" if result.cached else f"{result.duration:.1f} s"
    where = f"{result.case} {result.scenario} on {result.column} {result.backend}"
    return f"{status}: {where} ({timing})" + (f": {result.detail[:160]}" if result.detail else "")


def print_summary(run: Run) -> None:
    console = Console(highlight=False)

    def say(line: str, style: str = "") -> None:
        console.print(Text(printable(line), style), soft_wrap=True)

    news = [result for result in run.results if result.news]
    say(_headline(run, len(news)), "bold")
    for result in news:
        say(f"  {describe_result(result)}")
    ran = [result for result in run.results if result.status is not Status.SKIPPED]
    columns = list(dict.fromkeys((result.column, result.backend) for result in ran))
    if 0 < len(columns) <= _MAX_TABLE_COLUMNS:
        # A narrow terminal may wrap the lines, but no name is cut short.
        Console(width=max(console.width, 200)).print(_table(run.results, columns))
    for line in islice(printed_lines(run), _MAX_PRINTED_LINES):
        say(line)
    readings = (case.reading for case in run.cases if case.reading)
    for line in (
        *readings,
        *overview_of(run).unshown,
        *_reasons(run.results),
        *(f"warning: {text}" for text in run.warnings),
    ):
        say(line)
    counts = Counter(result.status for result in run.results)
    cached = sum(result.cached for result in run.results)
    totals = ", ".join(f"{status} {counts[status]}" for status in GRAVEST_FIRST if counts[status])
    say(f"Scenarios: {totals or 'none'}" + (f" ({cached} cached)." if cached else "."))


def _headline(run: Run, news: int) -> str:
    start = "Interrupted, so this is partial. " if run.partial else ""
    if news:
        return f"{start}News in {news} result{'s' * (news > 1)}:"
    if not any(result.status.ran for result in run.results):
        return f"{start}Nothing could run."
    if any(result.status is Status.ERROR for result in run.results):
        return f"{start}No news, but some cells ended in an error."
    return f"{start}{overview_of(run).headline}."


def _table(results: Sequence[Result], columns: Sequence[tuple[str, str]]) -> Table:
    """A row for each case, by its bug scenarios; for a single case, a row for each scenario."""
    one_case = len({result.case for result in results}) == 1
    rows: dict[str, dict[tuple[str, str], list[Status]]] = {}
    for result in results:
        if one_case or result.role is Role.BUG:
            row = f"{result.scenario} ({result.role})" if one_case else result.case
            cell = rows.setdefault(row, {}).setdefault((result.column, result.backend), [])
            cell.append(result.status)
    headers = [name if backend == "cpu" else f"{name} {backend}" for name, backend in columns]
    table = Table("", *headers, box=box.SIMPLE_HEAD)
    for row, cells in rows.items():
        statuses = {column: roll_up(found) for column, found in cells.items()}
        texts = {column: Text(s, look_of(s).style) for column, s in statuses.items()}
        table.add_row(Text(printable(row)), *(texts.get(column, "") for column in columns))
    return table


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


MAX_STORIES = 20


def overview_lines(run: Run) -> Iterator[str]:
    overview = overview_of(run)
    yield f"{overview.headline}."
    yield from overview.gaps
    yield from overview.unshown
    yield from _story_lines(news_items(run) + change_items(run))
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
    yield from _story_lines(news + change_items(run))


def _story_lines(stories: list[NewsItem]) -> Iterator[str]:
    for story in stories[:MAX_STORIES]:
        cause = f" What differs: {join(story.differences, 8)}." if story.differences else ""
        yield (
            f"  {story.case} {join(story.scenarios, 4)} on {story.column} {story.backend}: "
            f"{story.sentence}.{cause}"
        )
    if len(stories) > MAX_STORIES:
        yield f"  and {len(stories) - MAX_STORIES:,} more."
