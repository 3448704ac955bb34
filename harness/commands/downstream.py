"""`jaxbugs downstream`: which libraries a JAX breaks, by their own tests."""

from pathlib import Path
from typing import Any

import click

from harness.commands.options import check_folders, json_option, shared_options
from harness.commands.running import watched_session
from harness.commands.upgrade import target_option, time_options
from harness.plan.options import Options
from harness.reports.console import say_answer, say_json
from harness.reports.upgrade.downstream import downstream_json, downstream_lines, verdict_of
from harness.workflows.downstream.stored import FOLDER
from harness.workflows.downstream.workflow import DownstreamOptions, downstream
from harness.workflows.upgrade.model import Stop


@click.command("downstream")
@click.argument("names", metavar="[LIBRARY]...", nargs=-1)
@click.option("--from", "first", default="", metavar="V", help="Default: the release before --to.")
@target_option
@click.option("--shard", metavar="I/N", help="Run part I of N of the libraries.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default=FOLDER,
    metavar="DIR",
    help=f"Where each library's answer is kept. Default: {FOLDER}, which the page shows.",
)
@time_options
@json_option
@shared_options(only=["matrix", "fresh", "workers", "python", "env", "extras"])
def command(shared: Options, as_json: bool, **own: Any) -> int:
    """Run the tests of the matrix's libraries on the newest JAX, and say which ones it breaks.

    Exit codes: 0 none breaks; 1 one does; 2 bad input; 3 the runs cannot tell for one.
    """
    options = DownstreamOptions(**own)
    check_folders(options.out, None)
    with watched_session(shared) as session:
        libraries = list(downstream(session, options))
    if as_json:
        say_json(downstream_json(libraries))
    else:
        say_answer(downstream_lines(libraries))
    if any(each.answer.stopped_by is Stop.INTERRUPT for each in libraries):
        return 130
    return verdict_of(libraries).exit_code
