"""Writes every report of a run into one folder."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from harness.basics.files import write_together
from harness.basics.own_files import not_ours
from harness.reports.page.html import TEMPLATES, render_page
from harness.reports.run.junit import render_junit
from harness.reports.run.markdown import render_markdown
from harness.reports.run.overview import Tone, overview_of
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
COLOURS = {
    Tone.NEWS: "#c62f3e",
    Tone.INCOMPLETE: "#a35c00",
    Tone.NEUTRAL: "#66707d",
    Tone.QUIET: "#1f7a45",
}


def refuse_other_files(out: Path) -> None:
    """Raises an InputError if a report would replace a file that is no report of ours."""
    for name, mark in _MARKS.items():
        if (out / name).is_file():
            with (out / name).open("rb") as file:
                start = file.read(2000)
            if start and not re.search(mark, start):
                raise not_ours(out / name)


def write_reports(run: Run, out: Path) -> None:
    """Writes every format as one set, so a full disk leaves no new results beside an old badge."""
    write_together(
        {
            out / "results.json": to_json(run, FORMAT),
            out / "index.html": render_page(run),
            out / "junit.xml": render_junit(run),
            out / "summary.md": render_markdown(run),
            out / "badge.svg": render_badge(run),
            out / "results.schema.json": render_schema(),
        }
    )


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
