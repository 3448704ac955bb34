"""Writes every report of a run into one folder."""

from pathlib import Path

from jinja2 import Environment, PackageLoader

from harness.files import write_atomically
from harness.results.model import Run
from harness.results.storage import write_run


def write_reports(run: Run, out: Path) -> None:
    # The results come first: every other report can be rebuilt from them.
    write_run(run, out / "results.json")
    templates = Environment(loader=PackageLoader("harness.reports", "assets"), autoescape=True)
    write_atomically(out / "index.html", templates.get_template("page.html.jinja").render(run=run))
