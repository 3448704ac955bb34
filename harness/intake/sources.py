"""Reads a report from wherever it is: a script, a notebook, a saved issue, or GitHub."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from harness.basics.clock import timestamp
from harness.basics.files import read_input
from harness.corpus.editing.header import UV, Header
from harness.corpus.fields import parse_requirement
from harness.corpus.metadata import read_metadata
from harness.corpus.requirements import name_of, pinned_version
from harness.corpus.user_files.notebook import read_notebook
from harness.intake.issue_text import read_issue
from harness.intake.report import BugReport

# `add` writes these anew, for what it ran.
_OF_THE_ERA = ("exclude-newer", "exclude-newer-package", "constraint-dependencies")


def read_report(source: str) -> BugReport:
    if re.match(r"https?://", source):
        # An HTTP client is slow to import, and only a URL needs one.
        from harness.intake.github import fetch_issue

        issue = fetch_issue(source)
        about = {"title": issue.title, "url": issue.url, "date": issue.date}
        report = read_issue(source, issue.body, comments=issue.comments, **about)
        return replace(report, lacks_comments=issue.lacks_comments)
    if source.lower().endswith(".ipynb"):
        return _notebook_as_issue(source)
    text = read_input(Path(source))
    if source.lower().endswith(".py") or text.startswith(("#!", "# /// script")):
        return BugReport(source, text)
    return read_issue(source, text)


def _notebook_as_issue(source: str) -> BugReport:
    """Its text, its saved output and its `!pip` lines say what an issue's prose would."""
    notebook = read_notebook(Path(source))
    left_out = "\n".join(line for _, line in notebook.left_out)
    fence = "`" * 12
    blocks = [("python", notebook.source), ("output", f"{left_out}\n{notebook.outputs}")]
    fenced = (f"{fence}{language}\n{text}\n{fence}" for language, text in blocks)
    return replace(read_issue(source, "\n\n".join([notebook.prose, *fenced])), is_issue=False)


def with_own_versions(script: BugReport) -> BugReport:
    """Takes the versions that a script's header asks `uv run` for as the reported ones.

    A plain script loses those pins, which would else hold in every column. A draft keeps them.
    """
    path = Path(script.place)
    fields = read_metadata(path, script.code)
    if not fields.present:
        return script
    dependencies, uv = fields["dependencies"].each(parse_requirement), fields["tool"]["uv"]
    limits = (*uv["constraint-dependencies"].each(parse_requirement), *dependencies)
    limits = tuple(filter(_applies_here, limits))
    header = Header(path, script.code)
    if not fields["tool"]["jaxbugs"].present:
        if any(map(pinned_version, dependencies)):
            header.put((), "dependencies", list(map(_unpinned, dependencies)))
        for key in _OF_THE_ERA:
            header.remove(*UV, key)
    ranges = (str(Requirement(each).specifier) for each in limits if name_of(each) == "jax")
    return replace(
        script,
        code=header.text,
        versions={name_of(each): pinned_version(each) for each in limits if pinned_version(each)},
        jax_range=",".join(filter(None, ranges)),
        date=_moment(str(uv["exclude-newer"].value)),
    )


def _applies_here(requirement: str) -> bool:
    marker = Requirement(requirement).marker
    return marker is None or marker.evaluate()


def _unpinned(text: str) -> str:
    requirement = Requirement(text)
    if pinned_version(text):
        requirement.specifier = SpecifierSet()
    return str(requirement)


def _moment(cutoff: str) -> str:
    """To uv a bare date includes that day. A span like "7 days" names no moment."""
    try:
        moment = datetime.fromisoformat(f"{cutoff}T23:59:59Z" if len(cutoff) == 10 else cutoff)
    except ValueError:
        return ""
    return timestamp(moment)
