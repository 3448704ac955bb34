"""Reads a report from wherever it is: a script, a notebook, a saved issue, or GitHub."""

import re
from dataclasses import replace
from pathlib import Path

from harness.basics.files import read_input
from harness.corpus.user_files.notebook import read_notebook
from harness.intake.issue_text import read_issue
from harness.intake.report import BugReport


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
