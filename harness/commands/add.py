"""`jaxbugs add`: from a script, a saved issue or an issue's URL to a case."""

import os
import re
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from harness.authoring.display import say, visible
from harness.authoring.drafting import Wishes, draft_of, reported_companions, with_reported
from harness.authoring.header import Header
from harness.authoring.header_edit import with_known_failures
from harness.authoring.issue_text import read_issue
from harness.authoring.linting import case_problems
from harness.authoring.main_block import with_main_block
from harness.authoring.report import Report
from harness.authoring.reproducing import Reproducer
from harness.authoring.standalone import put_era
from harness.authoring.trial import Trial, judge_trial
from harness.commands.options import environment_options, fresh_option
from harness.corpus.case import Case
from harness.corpus.fields import parse_python, parse_requirement
from harness.corpus.loading import parse_case
from harness.corpus.requirements import name_of, versions_of, without
from harness.corpus.workspace import Workspace
from harness.environments.model import Request
from harness.errors import InputError
from harness.execution.findings import Finding
from harness.files import read_input, write_atomically
from harness.plan.overrides import parse_flag
from harness.results.scrubbing import scrub
from harness.session import Session, open_session

DRAFTS = Path("reports", "drafts")


@click.command("add")
@click.argument("source")
@click.option("--yes", "-y", is_flag=True, help="Run an issue's code without asking.")
@click.option("--jax", default="", metavar="V", help="The release that has the bug.")
@click.option("--env", multiple=True, metavar="K=V", help="Set a variable. Repeatable.")
@click.option("--name", default="", metavar="ID", help="Like somelib_123_short_slug.")
@click.option("--issue", default="", metavar="URL", help="The upstream report.")
@click.option("--tag", "tags", multiple=True, metavar="T", help="Repeatable.")
@click.option("--control", "controls", multiple=True, metavar="NAME", help="A test_* function.")
@click.option(
    "--workaround", "workarounds", multiple=True, metavar="NAME", help="A test_* function."
)
@fresh_option
@environment_options
def command(
    source: str,
    yes: bool,
    jax: str,
    env: tuple[str, ...],
    name: str,
    issue: str,
    tags: tuple[str, ...],
    controls: tuple[str, ...],
    workarounds: tuple[str, ...],
    fresh: bool,
    python: str,
    extras: tuple[str, ...],
    workers: int | None,
) -> int:
    """Run a reproducer, and write it to cases/ with the failure that it showed.

    SOURCE is a Python script, an issue saved as Markdown, or the URL of a GitHub issue.
    Exits 1, and writes no case, if the run did not show a bug.
    """
    python = parse_flag("--python", parse_python, python)
    unpublished = [extra for extra in extras if not _is_requirement(extra)]
    wishes = Wishes(
        name=parse_flag("--name", _parse_id, name),
        issue=parse_flag("--issue", _parse_link, issue),
        tags=tags,
        requirements=[parse_requirement(extra) for extra in extras if extra not in unpublished],
        variables=dict(parse_flag("--env", _parse_assignment, e).split("=", 1) for e in env),
        controls=controls,
        workarounds=workarounds,
    )
    report = _read_report(source)
    draft = draft_of(report, wishes)
    _check_free(draft.path)
    companions = reported_companions(report, draft, wishes)
    jax = jax or versions_of(wishes.requirements).get("jax", "")
    if report.is_issue:
        stated = "" if jax else report.versions.get("jax")
        _ask(report, draft, [f"jax=={stated}", *companions] if stated else companions, yes)
    with open_session(Workspace.find(), extras=unpublished, workers=workers) as session:
        finding = Reproducer(session, report, jax, python, fresh).run(draft, companions)
        _show(finding)
        trial = judge_trial(finding, report)
        if trial.refusal:
            kept = f" The draft is in {_keep(finding.job.case)}." if report.is_issue else ""
            say(f"jaxbugs: {report.place}: {trial.refusal}.{kept}", err=True)
            return 1
        case = _finished(session, finding, trial)
    _write_new(case.path, case.source)
    say(f"Wrote {case.path}")
    if unpublished:
        trial.notes.append(f"{', '.join(unpublished)} is not in the header; add its package.")
    for note in trial.notes:
        say(note)
    if problems := case_problems(case):
        say("\n  ".join(["Before it joins the corpus:", *problems]))
    return 0


def _read_report(source: str) -> Report:
    if re.match(r"https?://", source):
        # An HTTP client is slow to import, and only a URL needs one.
        from harness.authoring.github import fetch_issue

        issue = fetch_issue(source)
        return read_issue(source, issue.body, title=issue.title, url=issue.url, date=issue.date)
    text = read_input(Path(source))
    if source.lower().endswith(".py") or text.startswith(("#!", "# /// script")):
        return Report(source, text)
    return read_issue(source, text)


def _ask(report: Report, draft: Case, pins: list[str], yes: bool) -> None:
    if versions_of(pins).get("jax"):
        draft = with_reported(draft, pins)
    say(f"The code from {report.place}, as it would run:\n\n{draft.source}")
    packages = [*without(draft.dependencies, map(name_of, pins)), *pins]
    say(f"Packages, guessed from the issue: {', '.join(packages)}")
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"{report.place}: its code was not run; read it above, then pass --yes.")
    for question in ("Install these packages?", "Run this code, with your rights?"):
        if not click.confirm(question):
            raise InputError(
                f"{visible(report.place)}: nothing was run; "
                f"edit the draft in {_keep(draft)} and add that."
            )


def _show(finding: Finding) -> None:
    case, facts = finding.job.case, finding.facts
    names = dict.fromkeys(map(name_of, (*case.reported, *case.dependencies)))
    versions = [f"{name} {facts.packages[name]}" for name in names if name in facts.packages]
    say(f"Ran on {', '.join([*versions, f'Python {facts.python}'])}:")
    width = max(len(scenario.name) for scenario in case.scenarios)
    for scenario in case.scenarios:
        outcome = finding.outcomes[scenario.name]
        ending = "passed" if outcome.passed else scrub(outcome.detail)
        say(f"  {scenario.name:{width}}  {scenario.role:10}  {ending}")


def _finished(session: Session, finding: Finding, trial: Trial) -> Case:
    draft, request = finding.job.case, finding.job.wanted
    assert isinstance(request, Request) and trial.shown_by
    header = Header(draft.path, with_main_block(draft, trial.shown_by))
    resolution = session.provider.resolver.resolve(replace(request, sources=()))
    trial.notes += put_era(header, draft, request, resolution, session.provider.index)
    return parse_case(draft.path, with_known_failures(draft.path, header.text, trial.rules))


def _check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path}: exists already; choose another id with --name.")
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f"{path.parent}: is not a folder; move it, or work in another folder.")


def _write_new(path: Path, text: str) -> None:
    """Whole or not at all, and never over a file that appeared during the run."""
    whole = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        write_atomically(whole, text)
        path.hardlink_to(whole)
    except OSError:
        # Either the name is taken, or this file system has no links.
        _check_free(path)
        whole.rename(path)
    finally:
        whole.unlink(missing_ok=True)


def _keep(draft: Case) -> Path:
    """An earlier draft may have been edited, so it stays."""
    text = draft.source.encode()
    folders = (DRAFTS / str(number or "") for number in count())
    paths = (folder / draft.path.name for folder in folders)
    path = next(p for p in paths if not os.path.lexists(p) or p.read_bytes() == text)
    write_atomically(path, draft.source)
    return path


def _is_requirement(text: str) -> bool:
    try:
        parse_requirement(text)
    except ValueError:
        return False
    return not text.endswith((".whl", ".tar.gz", ".zip")) and "file:" not in text


def _parse_id(text: str) -> str:
    if text and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,150}", text.removesuffix(".py"), re.ASCII):
        raise ValueError(f"{text!r} is not an id; write one like somelib_123_short_slug.")
    return text.removesuffix(".py")


def _parse_link(text: str) -> str:
    if text and not re.fullmatch(r"https?://\S+", text):
        raise ValueError(f"{text!r} is not a link; give the report's https:// address.")
    return text


def _parse_assignment(text: str) -> str:
    if not re.match(r"[^=]+=", text):
        raise ValueError(f"{text!r} is not an assignment; write NAME=VALUE.")
    return text
