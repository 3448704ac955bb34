"""The files around index.html: a page for each bug, package and release, the feed, the badges."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from harness.corpus.workspace import BUNDLED
from harness.reports.page.badges import badges_of
from harness.reports.page.bug_page import symptoms_of, ways_out_of
from harness.reports.page.catalog import Bug, Catalog, file_name
from harness.reports.page.feed import entries_of
from harness.reports.page.html import TEMPLATES, render_index
from harness.reports.page.libraries import bars_of, library_section
from harness.reports.page.releases import ReleaseNotes, release_notes
from harness.results.model import Run
from harness.results.storage import recorded_failures

# Where these files lie, and what each has near its start.
PLACES = ("bugs/*.html", "releases/*.html", "badges/*.svg", "feed.xml", "jaxbugs.css", "jaxbugs.js")
MARK = rb'name="generator" content="jaxbugs"|<generator>jaxbugs<|aria-label="jaxbugs: |/\* jaxbugs '


def render_site(run: Run) -> dict[str, str]:
    """Every file by its place. A run of the user's own scripts has index.html alone."""
    catalog = Catalog(run)
    notes = release_notes(catalog)
    files = {"index.html": render_index(catalog, notes, has_pages=catalog.has_reports)}
    if catalog.has_reports:
        files.update(_pages(catalog, notes))
    return files


def _pages(catalog: Catalog, notes: dict[str, list[ReleaseNotes]]) -> Iterator[tuple[str, str]]:
    table = catalog.libraries
    assert table
    packages = list(dict.fromkeys([*notes, *table.libraries]))

    def render(template: str, **values: object) -> str:
        return TEMPLATES.get_template(f"{template}.jinja").render(
            catalog=catalog,
            run=catalog.run,
            root="../",
            has_pages=True,
            packages=packages,
            **values,
        )

    yield "jaxbugs.css", render("site.css")
    yield "jaxbugs.js", render("site.js")
    yield "feed.xml", render("feed.xml", entries=entries_of(catalog, notes))

    # A short run does not show the bugs that are long fixed.
    recorded = cache(lambda: recorded_failures(BUNDLED / "reports/snapshot/results.json"))
    by_cause: dict[str, list[Bug]] = defaultdict(list)
    for bug in catalog.bugs:
        by_cause[bug.history.cause].append(bug)
    for bug in catalog.bugs:
        related = [each for each in by_cause[bug.history.cause] if each is not bug]
        symptoms, ways = symptoms_of(bug, recorded), ways_out_of(bug)
        yield bug.page, render("bug.html", bug=bug, symptoms=symptoms, ways=ways, related=related)

    section = library_section(table)
    for package in packages:
        its = notes.get(package, [])
        badges = badges_of(package, its, table)
        for badge in badges:
            yield badge.path, render("badge.svg", label=badge.label, colour=badge.colour)
        bars = {row.release.version: bars_of(row) for row in table.rows(package)}
        shared = {"package": package, "libraries": section, "bars": bars}
        page = render("package.html", notes=its, badges=badges, **shared)
        yield f"releases/{file_name(package)}.html", page
        for place, each in enumerate(its):
            around = {"older": its[place - 1] if place else None, "later": its[place + 1 :]}
            yield each.release.page, render("release.html", notes=each, **around, **shared)
