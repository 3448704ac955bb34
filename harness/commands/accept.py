"""`jaxbugs accept`: takes a run's news into the headers."""

from collections.abc import Sequence
from pathlib import Path

import click

from harness.authoring.display import say
from harness.authoring.evidence import gather
from harness.authoring.header_edit import replace_known_failures
from harness.authoring.revising import revised_rules
from harness.corpus.case import Case
from harness.corpus.loading import load_case
from harness.corpus.workspace import BUNDLED, Workspace
from harness.errors import InputError
from harness.files import digest
from harness.plan.columns import EXISTING
from harness.results.model import Run
from harness.results.storage import read_run

DEFAULT_RESULTS = "reports/results.json"


@click.command("accept")
@click.argument("words", metavar="[RESULTS.json] [CASE]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(words: tuple[str, ...], dry_run: bool) -> int:
    """Rewrite the known_failures of the scenarios that had news in a run.

    RESULTS.json is reports/results.json by default. With no CASE, every case with news is
    rewritten. Exits 1 if some news is left that no rule can hold.
    """
    names_results = bool(words) and words[0].lower().endswith(".json")
    path = Path(words[0] if names_results else DEFAULT_RESULTS)
    run = read_run(path)
    cases = _cases_with_news(run, path, words[names_results:])
    if not cases:
        say(f"{path} has no news{' for these cases' if words[names_results:] else ''}.")
        return 0
    newest = {column.name for column in run.columns if column.moving} - {EXISTING}
    problems: list[str] = []
    revisions = {}
    for case in cases:
        rules = {}
        for scenario in case.scenarios:
            results = [r for r in run.results if (r.case, r.scenario) == (case.id, scenario.name)]
            sightings, left = gather(scenario, results)
            problems += [f"{case.path}: {sentence}" for sentence in left]
            if any(each.result.news for each in sightings):
                rules[scenario.name] = revised_rules(case, scenario, sightings, newest)
        # Every file is tried before any is written.
        if diff := replace_known_failures(case.path, rules, dry_run=True):
            revisions[case.path] = rules, diff
    for file, (rules, diff) in revisions.items():
        replace_known_failures(file, rules, dry_run=dry_run)
        say(diff)
    count = f"{len(revisions)} case{'s' * (len(revisions) != 1)}"
    say(f"{'Would rewrite' if dry_run else 'Rewrote'} {count}.")
    for problem in problems:
        say(problem, err=True)
    return 1 if problems else 0


def _cases_with_news(run: Run, path: Path, patterns: Sequence[str]) -> list[Case]:
    workspace = Workspace.find()
    with_news = dict.fromkeys(result.case for result in run.results if result.news)
    if patterns:
        cases = workspace.select(patterns)
        ran = {result.case for result in run.results}
        if not any(case.id in ran for case in cases):
            raise InputError(f"{path}: has no result of {cases[0].id}; run that case first.")
    elif missing := [id for id in with_news if id not in workspace.paths]:
        raise InputError(
            f"{path}: has news of {missing[0]!r}, which is not in {workspace.cases}; "
            "name that case's file, or the cases to accept."
        )
    else:
        cases = [load_case(workspace.paths[id]) for id in with_news]
    digests = {info.id: info.digest for info in run.cases}
    cases = [case for case in cases if case.id in with_news]
    for case in cases:
        if digests.get(case.id) != digest(case.source):
            raise InputError(
                f"{case.path}: has changed since the run in {path}; "
                "run it again, or name the other cases to accept."
            )
        if BUNDLED.name == "bundled" and case.path.is_relative_to(BUNDLED):
            raise InputError(f"{case.path}: is part of the installed package; use a checkout.")
    return cases
