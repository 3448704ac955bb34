"""`jaxbugs libraries`: which release of a library works with which JAX."""

from pathlib import Path

import click
from packaging.utils import canonicalize_name
from packaging.version import Version

from harness.basics.errors import InputError, suggest
from harness.commands.options import json_option, shared_options
from harness.expectations.libraries.table import LibraryTable
from harness.expectations.libraries.working_sets import newest_set
from harness.plan.columns import LATEST
from harness.plan.options import Options
from harness.plan.releases import is_version
from harness.reports.answers import libraries as answers
from harness.reports.console import say_answer, say_json


@click.command("libraries")
@click.argument("names", metavar="[LIBRARY]...", nargs=-1)
@click.option("--jax", metavar="VERSION", help="Give the newest releases that work with this JAX.")
@click.option("--update", is_flag=True, help="In a clone, measure the releases that are new.")
@click.option(
    "--budget",
    type=click.FloatRange(0, 1e9),
    metavar="SECONDS",
    help="With --update, stop after about this long. The next goes on from there.",
)
@shared_options(only=("fresh", "workers", "python"))
@json_option
def command(
    shared: Options,
    names: tuple[str, ...],
    jax: str | None,
    update: bool,
    budget: float | None,
    as_json: bool,
) -> int:
    """Show which releases of a library work with which JAX, or the newest that work with yours.

    Exit codes: 0 an answer; 1 a named library has no release that works with that JAX; 2 bad
    input; 3 --update left something unmeasured.
    """
    names = tuple(map(canonicalize_name, names))
    if update:
        if jax or as_json:
            raise InputError("--update measures every JAX release; leave out --jax and --json.")
        return _update(shared, names, budget)
    table = LibraryTable.find()
    for name in names:
        if name not in table.libraries:
            raise InputError(f"the table has no library {name!r}; {suggest(name, table.libraries)}")
    if names and not jax:
        rows = [row for name in names for row in table.rows(name)]
        if as_json:
            say_json(answers.rows_as_json(table, rows))
        else:
            say_answer(answers.describe_rows(table, rows))
        return 0
    version = _column(table, jax or LATEST)
    chosen = newest_set(table, version, names, shared.python)
    if as_json:
        say_json(answers.set_as_json(table, version, chosen))
    else:
        say_answer(answers.describe_set(table, version, chosen))
    return 1 if names and None in chosen.values() else 0


def _column(table: LibraryTable, text: str) -> str:
    versions = [column.version for column in table.jax.releases]
    if text.lower() == LATEST and versions:
        return versions[-1]
    if is_version(text) and (column := table.column(Version(text))):
        return column.version
    remedy = f"name one from {versions[0]} to {versions[-1]}" if versions else "run --update first"
    raise InputError(f"--jax: the table has no jax {text}; {remedy}.")


def _update(shared: Options, names: tuple[str, ...], budget: float | None) -> int:
    # Showing the table needs none of the engine, which is slow to import.
    from harness.commands.running import watched_session
    from harness.workflows.libraries.update import update

    with watched_session(shared) as session:
        done = update(session, Path("libraries"), names, budget)
    say_answer(answers.describe_update(done.new_jax, done.runs, done.problems, done.is_out_of_time))
    return 3 if done.problems or done.is_out_of_time else 0
