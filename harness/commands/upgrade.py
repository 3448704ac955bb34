"""`jaxbugs upgrade`: whether a project's tests pass on a newer JAX, and if not, why."""

from pathlib import Path
from typing import Any

import click

from harness.basics.own_files import refuse_others
from harness.commands.options import Command, check_folders, json_option, shared_options
from harness.commands.running import watched_session
from harness.plan.columns import LATEST
from harness.plan.options import Options
from harness.reports.console import say, say_answer, say_json
from harness.reports.upgrade.data import upgrade_json
from harness.reports.upgrade.files import UPGRADE_FILES, write_upgrade
from harness.reports.upgrade.terminal import upgrade_lines
from harness.workflows.upgrade.model import Stop
from harness.workflows.upgrade.workflow import DEFAULT_TIMEOUT, UpgradeOptions, upgrade


class _PassingOn(click.Command):
    """Hands all after `--` to pytest. click alone would take the first of it for DIR."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["pytest_args"] = tuple(args[split + 1 :])
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PYTEST_ARGS]"]


target_option = click.option(
    "--to",
    "last",
    default=LATEST,
    metavar="V",
    help="A release, or `nightly`. Default: the newest release.",
)


def time_options(command: Command) -> Command:
    """Adds --budget and --timeout."""
    for option in (
        click.option(
            "--timeout",
            type=click.FloatRange(0, 1e6, min_open=True),
            default=DEFAULT_TIMEOUT,
            metavar="SECONDS",
            help=f"The most that one test may take. Default: {DEFAULT_TIMEOUT:g}.",
        ),
        click.option(
            "--budget",
            type=click.FloatRange(0, 1e9),
            metavar="SECONDS",
            help="Stop after this long; the same command then goes on from there.",
        ),
    ):
        command = option(command)
    return command


@click.command("upgrade", cls=_PassingOn)
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--from",
    "first",
    default="",
    metavar="V",
    help="The JAX that it works with. Default: that of its lock or its environment.",
)
@target_option
@click.option(
    "--no-test-deps", is_flag=True, help="Leave out the test requirements that it declares."
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also write the answer there, as Markdown, JUnit XML and JSON.",
)
@time_options
@json_option
@shared_options(only=["fresh", "workers", "python", "env", "extras"])
def command(shared: Options, out: Path | None, as_json: bool, **own: Any) -> int:
    """Run a project's tests on its JAX and on the newest, and say what breaks, since when and why.

    Exit codes: 0 safe; 1 something breaks; 2 bad input; 3 the runs cannot tell.
    """
    if out:
        check_folders(out, None)
        refuse_others(out / name for name in UPGRADE_FILES)
    with watched_session(shared) as session:
        answer = upgrade(session, UpgradeOptions(**own))
    written = write_upgrade(answer, out) if out else []
    if as_json:
        say_json(upgrade_json(answer))
    else:
        say_answer(upgrade_lines(answer))
    if written:
        say(f"Wrote {', '.join(map(str, written))}", err=as_json)
    return 130 if answer.stopped_by is Stop.INTERRUPT else answer.verdict.exit_code
