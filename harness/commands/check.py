"""`jaxbugs check`: does this change fix the bug?"""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from harness.checking import output
from harness.checking.comparing import Checker, Comparison
from harness.commands.options import (
    backend_option,
    environment_options,
    fresh_option,
    json_option,
    matrix_option,
    script_options,
)
from harness.corpus.case import Case
from harness.corpus.workspace import Workspace
from harness.environments.sources import check_source
from harness.errors import InputError
from harness.plan.columns import REPORTED, Column
from harness.plan.overrides import with_overrides
from harness.session import open_session


@click.command("check")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option(
    "--fix",
    "fixes",
    multiple=True,
    required=True,
    metavar="SOURCE",
    help="A path, git URL, wheel or requirement. Repeatable.",
)
@click.option("--jax", default="", metavar="V", help="Default: the newest that has the bug.")
@click.option("--all", "watch_all", is_flag=True, help="Also run the other cases that use SOURCE.")
@click.option("--markdown", is_flag=True, help="Print Markdown for a pull request.")
@json_option
@backend_option
@matrix_option
@fresh_option
@environment_options
@script_options
def command(
    patterns: tuple[str, ...],
    fixes: tuple[str, ...],
    jax: str,
    watch_all: bool,
    markdown: bool,
    as_json: bool,
    backend: str,
    matrix: Path | None,
    fresh: bool,
    python: str,
    extras: tuple[str, ...],
    workers: int | None,
    scenarios: tuple[str, ...],
    env: tuple[str, ...],
    raises: tuple[str, ...],
    match: str,
) -> int:
    """Run cases before and after a change. Exits 0 if fixed, 1 if not, 3 if inconclusive.

    With no CASE, all the cases that use SOURCE's package must be fixed.
    """
    if markdown and as_json:
        raise InputError("--markdown and --json both print the answer; give one.")
    workspace = Workspace.find(matrix)
    cases = with_overrides(workspace.select(patterns), scenarios, env, raises, match)
    others = workspace.select() if watch_all and patterns else []
    sources = [check_source(fix, "--fix") for fix in fixes]
    with open_session(workspace, python=python, extras=extras, workers=workers) as session:
        column = session.columns.one_from_flag(jax, cases if patterns else []) if jax else None
        checker = Checker(session, sources, backend, fresh)
        with session.stopping_gently():
            if not patterns and not (cases := checker.users(cases, column)):
                raise InputError(f"no case uses {', '.join(fixes)}; name a case or a script.")
            comparisons = _compare(checker, cases, others, column)
            check = output.Check(*checker.verdict(comparisons), fixes, comparisons)
    if as_json:
        click.echo(json.dumps(output.as_json(check), indent=2))
    elif markdown:
        click.echo("\n".join(output.as_markdown(check)))
    else:
        output.print_check(check)
    return check.answer.exit_code


def _compare(
    checker: Checker, cases: Sequence[Case], others: Sequence[Case], column: Column | None
) -> list[Comparison]:
    comparisons = [checker.compare(case, column) for case in cases]
    ids = {case.id for case in cases}
    first = comparisons[0].before
    # `reported` is another release for every case, so name the release itself.
    jax = first.facts.packages.get("jax", "")
    shared = Column(jax, jax) if first.job.column.jax == REPORTED and jax else first.job.column
    return comparisons + checker.watch([case for case in others if case.id not in ids], shared)
