"""`jaxbugs lint`: checks cases without running them."""

import click

from harness.commands.options import shared_options
from harness.plan.options import Options
from harness.reports.console import say_all
from harness.reports.wording import count
from harness.workflows.lint import lint
from harness.workflows.shared.session import open_session


@click.command("lint")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@shared_options(only=["matrix"])
def command(shared: Options, patterns: tuple[str, ...]) -> int:
    """Check that cases are fit for the corpus, and that their locks are current.

    With no CASE, the whole corpus is checked. Exits 1, with a line for each problem.
    """
    with open_session(shared) as session:
        linted = lint(session, patterns)
    say_all(linted.problems or [f"No problems in {count(linted.case_count, 'case')}."])
    return 1 if linted.problems else 0
