"""A Markdown summary that fits a GitHub job summary or an issue's body."""

import re
from collections.abc import Sequence

from harness.basics.files import digest
from harness.reports.run.grid import Table, tables_of
from harness.reports.run.news import NewsItem, change_items, news_items
from harness.reports.run.overview import Problem, overview_of
from harness.reports.wording import code, count, join, look_of, when
from harness.results.model import Run

# An issue's body holds 65,536 characters; the rest is left for links.
MAX_BYTES = 60_000
MAX_LIST_BYTES = 12_000
PLAIN_SENTENCE = re.compile(r"([A-Za-z0-9 ,;:()-]|\.(?![^\W\d])|/(?=\d))*")


def render_markdown(run: Run) -> str:
    overview = overview_of(run)
    tables = tables_of(run)
    tally = ", ".join(f"{number:,} {status}" for status, number in overview.tally.items())
    idle = dict.fromkeys(
        f"{code(backend)} was skipped everywhere: {code(reason)}"
        for table in tables
        for backend, reason in table.idle_backends.items()
    )
    news = sorted((result.key, result.news) for result in run.results if result.news)
    blocks = [
        f"## jaxbugs: {_prose(overview.headline)}",
        *(f"**{_prose(gap)}**" for gap in (*overview.gaps, *overview.unshown)),
        _section("News", [_news_item(item) for item in news_items(run)]),
        _section("Errors", [_problem(problem) for problem in overview.problems]),
        _section("Changes that are not news", [_news_item(item) for item in change_items(run)]),
        _section("Warnings", [code(warning, 400) for warning in run.warnings]),
        _prose(f"Run of {when(run.date)}: {tally or 'no results'}."),
        *map(_prose, overview.notes),
        *idle,
        "<!-- jaxbugs-unshown -->" if overview.unshown else "",
        # Lets a script tell whether the news is the same as last time.
        f"<!-- jaxbugs-news: {digest(news)} -->",
    ]
    text = "\n\n".join(filter(None, blocks)) + "\n"
    if not tables:
        return text
    grids = "\n\n".join(map(_table, tables))
    whole = f"{text}\n<details><summary>All cases</summary>\n\n{grids}\n\n</details>\n"
    if _size(whole) > MAX_BYTES:
        return f"{text}\nThe table is too large for this summary; index.html has it.\n"
    return whole


def _prose(sentence: str) -> str:
    """One of our own sentences, which a malformed date could otherwise fill with markup."""
    return sentence if PLAIN_SENTENCE.fullmatch(sentence) else code(sentence, 600)


def _size(text: str) -> int:
    return len(text.encode(errors="backslashreplace"))


def _section(title: str, items: Sequence[str]) -> str:
    lines = []
    room = MAX_LIST_BYTES
    for index, item in enumerate(items):
        room -= _size(item) + len("- \n")
        if room < 0:
            lines.append(f"- and {len(items) - index:,} more in index.html")
            break
        lines.append(f"- {item}")
    return "\n".join([f"### {title}\n", *lines]) if lines else ""


def _news_item(item: NewsItem) -> str:
    text = (
        f"**{item.kind}**: {code(item.case)} on {code(item.column)} ({code(item.backend)}), "
        f"{join([code(name) for name in item.scenarios], 4)}: {_prose(item.sentence)}."
    )
    if item.detail:
        text += f" {code(item.detail)}."
    if item.differences:
        text += f" What differs: {join([code(item) for item in item.differences], 8)}."
    elif item.differences is not None:
        text += " No package differs."
    return text


def _problem(problem: Problem) -> str:
    columns = [code(name) for name in dict.fromkeys(result.column for result in problem.results)]
    return f"{count(len(problem.results), 'result')} on {join(columns, 6)}: {code(problem.reason)}"


def _table(table: Table) -> str:
    several = table.has_several_backends
    heads = [f"{lane.column} {lane.backend}" if several else lane.column for lane in table.lanes]
    lines = [["case", *map(code, heads)], ["---"] * (len(heads) + 1)]
    for row in table.rows:
        cells = [
            f"{look_of(cell.state).glyph} {cell.state}"
            + (" **news**" if any(result.news for result in cell.results) else "")
            + (" (cached)" if any(result.cached for result in cell.results) else "")
            for cell in row.cells
        ]
        lines.append([code(row.info.id), *cells])
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )
