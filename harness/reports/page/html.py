"""index.html: one file whose table reads without its script. Templates escape all they get."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.expectations.libraries.table import LibraryTable
from harness.expectations.search_index import GITHUB_THREAD
from harness.reports import wording
from harness.reports.output_diff import printed_versions
from harness.reports.page.downstream import downstream_section
from harness.reports.page.headline import headline_of, histories_in, newest_column
from harness.reports.page.libraries import library_section
from harness.reports.page.payload import pack_payload
from harness.reports.page.row_summaries import summarize_case, summarize_scenario
from harness.reports.page.template_cache import TemplateCache
from harness.reports.run.grid import ScenarioRow, release_of, tables_of
from harness.reports.run.news import NewsItem, change_items, news_items
from harness.reports.run.overview import overview_in_progress, overview_of
from harness.results.model import Key, Result, Run
from harness.verdict.status import GRAVEST_FIRST

WEB_LINK = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


def render_page(run: Run, in_progress: bool = False) -> str:
    tables = tables_of(run)
    cases = [row.info for table in tables for row in table.rows]
    changed = {change.key for change in run.changes}
    histories = histories_in(tables)
    return TEMPLATES.get_template("page.html.jinja").render(
        run=run,
        overview=overview_in_progress(run) if in_progress else overview_of(run),
        in_progress=in_progress,
        left_out={(cell.case, cell.column): cell.kept for cell in run.left_out},
        news=news_items(run),
        changes=change_items(run),
        tables=tables,
        anchors=wording.join(sorted({c.package for c in run.columns if not c.owner})) or "jax",
        case_count=len(cases),
        histories=histories,
        standing=None if in_progress else headline_of(tables, histories),
        newest_column=newest_column,
        is_release=release_of,
        columns=list(dict.fromkeys(lane.column for table in tables for lane in table.lanes)),
        projects=sorted({name for history in histories.values() for name in history.projects}),
        tags=sorted({tag for case in cases for tag in case.tags}),
        trails={(trail.case, trail.column, trail.backend): trail.states for trail in run.trails},
        payload=pack_payload(run, tables, histories),
        # A page of the user's own scripts is no place for it.
        libraries=library_section(LibraryTable.find()) if any(c.issue for c in cases) else None,
        downstream=downstream_section() if any(c.issue for c in cases) else None,
        wording=wording,
        looks={status: wording.look_of(status) for status in GRAVEST_FIRST},
        summarize_case=summarize_case,
        summarize_scenario=summarize_scenario,
        usual_failure=_usual_failure,
        marks=lambda results: _marks(results, changed),
        printing_otherwise=[
            groups[0][0][0]
            for groups in printed_versions(run)
            if any(marked for _, marked in groups)
        ],
        cell_link=_cell_link,
        link_label=_link_label,
    )


def _marks(results: Sequence[Result], changed: set[Key]) -> list[str]:
    """What a cell shows beside its status."""
    marks = []
    if any(result.news for result in results):
        marks.append("news")
    if any(result.unstable for result in results):
        marks.append("unstable")
    elif changed and not marks and any(result.key in changed for result in results):
        marks.append("moved")
    if any(result.cached for result in results):
        marks.append("cached")
    return marks


def _usual_failure(scenario: ScenarioRow) -> str:
    failures = Counter(
        wording.first_line(result.detail, 140)
        for result in scenario.results
        if result and result.status.is_failure
    )
    return failures.most_common(1)[0][0] if failures else ""


def _cell_link(place: NewsItem | Result) -> str:
    return "#" + urlencode(
        {"case": place.case, "column": place.column, "backend": place.backend}, errors="replace"
    )


def _link_label(url: str) -> str:
    """A short name for an upstream link; empty for anything but a web address."""
    if found := re.match(f"https://{GITHUB_THREAD}", url):
        return f"{found[1]}#{found[2]}"
    return "report" if WEB_LINK.fullmatch(url) else ""


TEMPLATES = Environment(
    loader=PackageLoader("harness.reports.page", "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    bytecode_cache=TemplateCache(Path(__file__).read_text(encoding="utf-8")),
)
# Every second part stood between backticks.
TEMPLATES.filters["split_at_code"] = re.compile(r"`([^`]+)`").split
