"""`jaxbugs export`: a case as a plain pytest file."""

import click

from harness.commands.options import bundled_option
from harness.corpus.editing.as_pytest import as_pytest
from harness.corpus.workspace import Workspace
from harness.plan.overrides import with_overrides


@click.command("export")
@click.argument("pattern", metavar="CASE")
@click.option(
    "--scenario", "names", multiple=True, metavar="NAME", help="Only this one, and its controls."
)
@bundled_option
def command(pattern: str, names: tuple[str, ...], bundled: bool) -> None:
    """Print a case's scenarios as a plain pytest file, for your own test suite."""
    whole = Workspace.find(bundled=bundled).select_one(pattern)
    [case] = with_overrides([whole], names, (), (), "")
    left_out = {s.name for s in whole.scenarios} - {s.name for s in case.scenarios}
    click.echo(as_pytest(case, frozenset(left_out)), nl=False)
