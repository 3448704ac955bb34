"""`jaxbugs bisect`: the release or commit at which an outcome changed."""

import json
from dataclasses import replace
from pathlib import Path

import click
from packaging.utils import canonicalize_name

from harness.bisecting.bisection import Bisection
from harness.bisecting.commits import CommitLine
from harness.bisecting.lines import JaxLine, Line, PackageLine, Subject
from harness.bisecting.output import as_json as bisection_json
from harness.bisecting.output import timeline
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
from harness.errors import InputError
from harness.plan.overrides import with_overrides
from harness.reports.terminal import printable
from harness.results.scrubbing import scrub
from harness.session import open_session


@click.command("bisect")
@click.argument("pattern", metavar="CASE")
@click.option("--package", default="jax", metavar="NAME", help="Walk this package's releases.")
@click.option("--repo", type=click.Path(path_type=Path), metavar="DIR", help="Walk its commits.")
@click.option("--from", "first", default="", metavar="A", help="The oldest release or commit.")
@click.option("--to", "last", default="", metavar="B", help="The newest release or commit.")
@click.option("--jax", default="", metavar="V", help="The JAX for --package and --repo.")
@click.option("--quick", is_flag=True, help="Try fewer releases, and run nothing twice.")
@click.option("--write", is_flag=True, help="Put the known_failures found into the case.")
@json_option
@backend_option
@matrix_option
@fresh_option
@environment_options
@script_options
def command(
    pattern: str,
    package: str,
    repo: Path | None,
    first: str,
    last: str,
    jax: str,
    quick: bool,
    write: bool,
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
    """Find where a case's outcome changed: among JAX's releases, a package's, or commits."""
    workspace = Workspace.find(matrix)
    (case,) = with_overrides([workspace.select_one(pattern)], scenarios, env, raises, match)
    package = canonicalize_name(package)
    if jax and package == "jax" and not repo:
        raise InputError("--jax fixes JAX for --package or --repo; use --from and --to instead.")
    if write and (repo or case.plain):
        raise InputError("--write needs a case with a header, and releases; leave it out.")
    if case.columns and not jax:
        raise InputError(f"{case.id} is not about JAX; name one of its columns with --jax.")
    others = [scenario for scenario in case.scenarios if scenario.role != "control"]
    chosen = [s for s in case.scenarios if s.name in scenarios] or others or case.scenarios
    with open_session(workspace, python=python, extras=extras, workers=workers) as session:
        subject = Subject(replace(session.planner, backend_required=True), case, backend)
        column = session.columns.one_from_flag(jax, [case]) if jax else None
        line: Line
        if repo:
            line = CommitLine(subject, repo, first, last, column)
        elif package == "jax":
            line = JaxLine(subject, first, last)
        else:
            line = PackageLine(subject, package, first, last, column)
        bisection = Bisection(session, line, chosen, fresh, quick)
        with session.stopping_gently():
            bisection.run()
        session.progress.close()
        if as_json:
            click.echo(json.dumps(bisection_json(bisection), indent=2))
        else:
            click.echo("\n".join(printable(scrub(text)) for text in timeline(bisection)))
    if write:
        click.echo(_write(case, bisection), err=as_json)
    gave_up = any(search.gave_up for search in bisection.searches.values())
    return 0 if bisection.tested and not gave_up else 3


def _write(case: Case, bisection: Bisection) -> str:
    from harness.authoring.header_edit import replace_known_failures

    if any(change.cause == "others" for change in bisection.changes):
        return f"{case.path} was left as it is, since something else that moved makes a change."
    # A scenario that was not seen to fail keeps its rules, which may be of other releases.
    rules = {name: found for name in bisection.searches if (found := bisection.rules(name))}
    return replace_known_failures(case.path, rules) or f"{case.path} needs no change."
