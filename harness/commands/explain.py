"""`jaxbugs explain`: names a leaked tracer and who holds it."""

import json
from dataclasses import asdict

import click

from harness.commands.options import check_use_env, json_option
from harness.corpus.case import Case, Scenario
from harness.corpus.workspace import Workspace
from harness.errors import InputError
from harness.explain.model import Conclusion
from harness.explain.watching import explain
from harness.explain.wording import describe
from harness.plan.columns import LATEST, REPORTED, Column
from harness.plan.overrides import with_overrides
from harness.reports.terminal import printable
from harness.results.scrubbing import scrub
from harness.session import Session, open_session

EXIT_CODES = {Conclusion.NO_LEAK: 0, Conclusion.LEAK: 1, Conclusion.INCONCLUSIVE: 3}


@click.command("explain")
@click.argument("pattern", metavar="CASE")
@click.option("--jax", metavar="V", help="One column. Default: reported, or else latest.")
@click.option("--use-env", metavar="PYTHON", help="Run in this environment, as it is.")
@click.option("--python", default="", metavar="3.N", help="Use this Python.")
@click.option(
    "--with",
    "extras",
    multiple=True,
    metavar="SOURCE",
    help="Also install a requirement, path, wheel or git URL. Repeatable.",
)
@click.option(
    "--scenario",
    "names",
    multiple=True,
    metavar="NAME",
    help="Repeatable. Default: the bug scenarios.",
)
@click.option("--env", multiple=True, metavar="K=V", help="Set a variable. Repeatable.")
@json_option
def command(
    pattern: str,
    jax: str | None,
    use_env: str | None,
    python: str,
    extras: tuple[str, ...],
    names: tuple[str, ...],
    env: tuple[str, ...],
    as_json: bool,
) -> int:
    """Name each leaked tracer, who holds it and whose it is.

    CASE is a case or any script, unedited. Exit codes: 0 no leak; 1 a leak; 3 inconclusive.
    """
    check_use_env(use_env, jax, python, extras)
    workspace = Workspace.find()
    [case] = with_overrides([workspace.select_one(pattern)], names, env, (), "")
    if case.columns:
        raise InputError(f"{case.id} is not about JAX, so it has no tracers; name another case.")
    with open_session(workspace, python=python, extras=extras) as session:
        job = session.planner.job(case, _column(session, case, jax, use_env))
        explanation = explain(session, job, _scenarios(case, names))
    if as_json:
        answer = {"conclusion": explanation.conclusion, **asdict(explanation)}
        click.echo(scrub(json.dumps(answer, indent=2)))
    else:
        click.echo("\n".join(printable(scrub(line)) for line in describe(explanation).split("\n")))
    return EXIT_CODES[explanation.conclusion]


def _scenarios(case: Case, names: tuple[str, ...]) -> list[Scenario]:
    if names:
        return [scenario for scenario in case.scenarios if scenario.name in names]
    return [s for s in case.scenarios if s.role == "bug"] or list(case.scenarios)


def _column(session: Session, case: Case, jax: str | None, use_env: str | None) -> Column:
    if use_env is not None:
        return session.existing_column(use_env)
    return session.columns.one_from_flag(jax or (REPORTED if case.reported else LATEST), [case])
