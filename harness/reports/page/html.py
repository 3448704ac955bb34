"""index.html: one file that reads without its script. Templates escape all they get."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.expectations.search_index import GITHUB_THREAD
from harness.reports import wording
from harness.reports.bug_history import UNNAMED, UPSTREAM
from harness.reports.output_diff import printed_versions
from harness.reports.page import bars
from harness.reports.page.catalog import Catalog, file_name, known_among, newest_column
from harness.reports.page.downstream import downstream_section
from harness.reports.page.headline import groups_of, headline_of
from harness.reports.page.libraries import library_section
from harness.reports.page.payload import pack_cells, pack_index
from harness.reports.page.releases import ReleaseNotes, release_notes
from harness.reports.page.row_summaries import summarize_scenario
from harness.reports.page.template_cache import TemplateCache
from harness.reports.run.grid import ScenarioRow, release_of
from harness.reports.run.news import NewsItem, change_items, news_items
from harness.reports.run.overview import Problem, overview_in_progress, overview_of
from harness.results.model import Key, Result, Run
from harness.verdict.status import GRAVEST_FIRST, Status

WEB_LINK = re.compile(r"https?://[^\s/]+\S*", re.IGNORECASE)


def render_page(run: Run, in_progress: bool = False) -> str:
    """An index.html that links to no other file."""
    catalog = Catalog(run)
    return render_index(catalog, release_notes(catalog), in_progress=in_progress)


def render_index(
    catalog: Catalog,
    notes: dict[str, list[ReleaseNotes]],
    *,
    has_pages: bool = False,
    in_progress: bool = False,
) -> str:
    run, bugs = catalog.run, catalog.bugs
    changed = {change.key for change in run.changes}
    news, known = news_items(run), known_among(bugs)
    # One who ran a single case, or their own scripts, came for its cells.
    has_a_list = known and catalog.has_reports and len(bugs) > 1
    newest = catalog.release("jax", catalog.newest_version) if catalog.newest_ran else None
    return TEMPLATES.get_template("page.html.jinja").render(
        run=run,
        catalog=catalog,
        root="",
        has_pages=has_pages,
        overview=overview_in_progress(run) if in_progress else overview_of(run),
        in_progress=in_progress,
        first_view="bugs" if has_a_list and not (news or in_progress) else "table",
        news=news,
        # The list of errors has a cell that stopped running for one of them.
        changes=[item for item in change_items(run) if item.kind != Status.ERROR],
        anchors=wording.join(sorted({c.package for c in run.columns if not c.owner})) or "jax",
        standing=None if in_progress else headline_of(catalog),
        newest_notes=next((each for each in notes.get("jax", ()) if each.release == newest), None),
        groups=groups_of(catalog),
        columns={lane.column: lane.jax for table in catalog.tables for lane in table.lanes},
        projects=sorted({name for bug in bugs for name in bug.history.projects}),
        tags=sorted({tag for bug in bugs for tag in bug.info.tags}),
        trails={(trail.case, trail.column, trail.backend): trail.states for trail in run.trails},
        index=pack_index(catalog, notes),
        cells=pack_cells(catalog),
        libraries=library_section(catalog.libraries) if catalog.libraries else None,
        downstream=downstream_section() if catalog.has_reports else None,
        marks=lambda results: _marks(results, changed),
        printing_otherwise=[
            groups[0][0][0]
            for groups in printed_versions(run)
            if any(marked for _, marked in groups)
        ],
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


def _once_a_column(problems: Sequence[Problem], run: Run) -> list[Problem]:
    """A release on which nothing ran is one problem, though each environment words it otherwise."""
    ran = {result.column for result in run.results if result.status.ran}
    merged: dict[object, Problem] = {}
    for problem in sorted(problems, key=lambda each: -len(each.results)):
        columns = frozenset(result.column for result in problem.results)
        key = problem.reason if columns & ran else columns
        merged.setdefault(key, Problem(problem.reason, [])).results.extend(problem.results)
    return list(merged.values())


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


def _link_label(url: str, otherwise: str = "report") -> str:
    """A short name for an upstream link; empty for anything but a web address."""
    if found := re.match(f"https://{GITHUB_THREAD}", url):
        return f"{found[1]}#{found[2]}"
    if found := re.match(r"https://github\.com/[\w.-]+/([\w.-]+)/commit/([0-9a-f]{7})", url):
        return f"{found[1]}@{found[2]}"
    return otherwise if WEB_LINK.fullmatch(url) else ""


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
TEMPLATES.globals.update(
    wording=wording,
    looks={status: wording.look_of(status) for status in GRAVEST_FIRST},
    upstream_words=UPSTREAM,
    unnamed_words=UNNAMED,
    stretches_of=bars.stretches_of,
    labels_of=bars.labels_of,
    known_among=known_among,
    file_name=file_name,
    newest_column=newest_column,
    is_release=release_of,
    is_link=WEB_LINK.fullmatch,
    summarize_scenario=summarize_scenario,
    once_a_column=_once_a_column,
    usual_failure=_usual_failure,
    cell_link=_cell_link,
    link_label=_link_label,
)
