"""Writes every report of a run into one folder."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harness.basics.files import write_together
from harness.basics.own_files import not_ours
from harness.reports.page import site
from harness.reports.page.badges import COLOURS
from harness.reports.page.html import TEMPLATES, render_page
from harness.reports.run.junit import render_junit
from harness.reports.run.markdown import render_markdown
from harness.reports.run.overview import overview_of
from harness.reports.wording import join
from harness.results.model import Run
from harness.results.storage import FORMAT, render_schema, to_json

# Near its start, each report of every release has this. Other tools use the same file names.
_MARKS = {
    "results.json": rb'"format": *\d+,\s*"results":',
    "index.html": rb"<title>jaxbugs: ",
    "junit.xml": rb'<testsuites [^>]*name="jaxbugs"',
    "summary.md": rb"## jaxbugs: ",
    "badge.svg": rb'aria-label="jaxbugs: ',
    "results.schema.json": rb'"title": "jaxbugs results.json"',
}
# The folder for the files that whole programs wrote, and the mark in each part of it that is ours.
WRITTEN = "written"
_WRITTEN_MARK = ".written-by-a-jaxbugs-run"


def refuse_other_files(out: Path) -> None:
    """Raises an InputError if a report would replace a file that is no report of ours."""
    for name, mark in _MARKS.items():
        if (out / name).is_file() and not _is_ours(out / name, mark):
            raise not_ours(out / name)


def write_reports(run: Run, out: Path, *, single_page: bool = False) -> list[Path]:
    """Writes every format as one set, so a full disk leaves no new results beside an old badge.

    Returns the pages that were left out, since something of the user's is in their place.
    """
    pages = {"index.html": render_page(run)} if single_page else site.render_site(run)
    files = {
        out / "results.json": to_json(run, FORMAT),
        out / "index.html": pages.pop("index.html"),
        out / "junit.xml": render_junit(run),
        out / "summary.md": render_markdown(run),
        out / "badge.svg": render_badge(run),
        out / "results.schema.json": render_schema(),
    }
    found = {path for place in site.PLACES for path in out.glob(place)}
    earlier = {p for p in found if p.is_file() and p.stat().st_size and _is_ours(p, site.MARK)}
    wanted = {out / name: text for name, text in pages.items()}
    theirs = found - earlier
    taken = [path for path in wanted if path in theirs or path.parent.is_file()]
    write_together(files | {path: text for path, text in wanted.items() if path not in taken})
    # The page of a bug that this run lacks would pass for one of this run.
    for path in earlier - wanted.keys():
        path.unlink(missing_ok=True)
    return taken


def tell_taken(taken: Sequence[Path]) -> Iterator[str]:
    if taken:
        names = join([str(path) for path in taken], 3)
        yield f"Not written, since a file of yours is in the way: {names}. Name another --out."


def _is_ours(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        start = file.read(2000)
    return not start or bool(re.search(mark, start))


def keep_written(folders: Mapping[Path, Path], out: Path) -> None:
    """Copies each folder to its place under `out`, where it replaces that of an earlier run."""
    for place, folder in folders.items():
        target = out / WRITTEN / place
        if target.exists() and not (target / _WRITTEN_MARK).exists():
            raise not_ours(target)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target)
        (target / _WRITTEN_MARK).touch()


def render_badge(run: Run) -> str:
    overview = overview_of(run)
    template = TEMPLATES.get_template("badge.svg.jinja")
    return template.render(label=overview.label, colour=COLOURS[overview.tone])
