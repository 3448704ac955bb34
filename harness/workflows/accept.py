"""The `accept` workflow: takes a stored run into the rules and the evidence of its cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.files import digest
from harness.corpus.case import Case
from harness.corpus.loading import load_case
from harness.corpus.workspace import Workspace, is_installed
from harness.expectations.admissible_results import Rejection
from harness.expectations.rule_writing.revision import Survey
from harness.expectations.rule_writing.writer import revise
from harness.plan.columns import EXISTING, JAX, LATEST
from harness.results.model import Result, Run
from harness.results.storage import read_run
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class Acceptance:
    had_news: bool
    # One for each case whose rules change.
    diffs: list[str]
    # How many cases gain evidence.
    recorded: int
    # The news that is left, with its case's file.
    rejections: list[tuple[Path, Rejection]]


def accept(session: Session, path: Path, patterns: Sequence[str], *, dry_run: bool) -> Acceptance:
    """Takes the news of the results.json at `path` into its cases' rules and evidence."""
    run = read_run(path)
    by_case: dict[str, list[Result]] = {}
    for result in run.results:
        by_case.setdefault(result.case, []).append(result)
    cases = _cases_of(run, path, patterns, session.workspace)
    survey = Survey(
        newest={column.name for column in run.columns if column.moving} - {EXISTING},
        has_older=session.has_older_release,
    )
    # A moving column other than `latest` may have a checkout or a wheel laid over its releases.
    unreleased = {column.name for column in run.columns if column.moving and column.name != LATEST}
    revisions = []
    for case in cases:
        anchored = replace(survey, anchor=_anchor(run, by_case[case.id]))
        revisions.append(revise(case, by_case[case.id], anchored, unreleased=unreleased))
    # Every file is tried before any is written.
    diffs = [diff for revision in revisions if (diff := revision.diff())]
    if not dry_run:
        for revision in revisions:
            revision.save()
    return Acceptance(
        had_news=any(result.news for case in cases for result in by_case[case.id]),
        diffs=diffs,
        recorded=sum(revision.evidence is not None for revision in revisions),
        rejections=[(r.case.path, each) for r in revisions for each in r.rejections],
    )


def _anchor(run: Run, results: Sequence[Result]) -> str:
    """The package of the columns that brought a case's news, or else of all its columns."""
    packages = {column.name: column.package for column in run.columns if not column.owner}
    telling = [result for result in results if result.news] or results
    named = {packages.get(result.column, JAX) for result in telling}
    return min(named - {JAX}, default=JAX)


def _cases_of(run: Run, path: Path, patterns: Sequence[str], workspace: Workspace) -> list[Case]:
    """The run's cases that are unedited since. An edited one with news is refused."""
    ran = dict.fromkeys(result.case for result in run.results)
    with_news = {result.case for result in run.results if result.news}
    if patterns:
        cases = workspace.select(patterns)
        if not any(case.id in ran for case in cases):
            raise InputError(f"{path}: has no result of {cases[0].id}; run that case first.")
    elif missing := sorted(with_news - set(workspace.paths)):
        raise InputError(
            f"{path}: has news of {missing[0]!r}, which is not in {workspace.cases}; "
            "name that case's file, or the cases to accept."
        )
    else:
        cases = []
        for id in filter(workspace.paths.__contains__, ran):
            try:
                cases.append(load_case(workspace.paths[id]))
            except InputError:
                if id in with_news:
                    raise
    digests = {info.id: info.digest for info in run.cases}
    usable = []
    for case in (case for case in cases if case.id in ran and not case.plain):
        if digests.get(case.id) != digest(case.source):
            obstacle = (
                f"has changed since the run in {path}; "
                "run it again, or name the other cases to accept."
            )
        elif is_installed(case.path):
            obstacle = "is part of the installed package; use a checkout."
        else:
            usable.append(case)
            continue
        if case.id in with_news:
            raise InputError(f"{case.path}: {obstacle}")
    return usable
