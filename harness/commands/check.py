"""`jaxbugs check`: does this change fix the bug?"""

from typing import Any

import click

from harness.basics.errors import InputError
from harness.commands.options import backend_option, json_option, shared_options
from harness.commands.programs import ProgramCommand, program_options
from harness.commands.running import comparing_options, watched_session
from harness.plan.options import Options
from harness.reports.answers import check as rendering
from harness.reports.console import say_answer, say_json
from harness.workflows.check.workflow import CheckOptions, check


@click.command("check", cls=ProgramCommand)
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option(
    "--fix",
    "fixes",
    multiple=True,
    metavar="SOURCE",
    help="A path, git URL, wheel or requirement. Repeatable.",
)
@click.option("--gate", is_flag=True, help="Ask only whether the change breaks anything.")
@click.option("--base", default="", metavar="REF", help="Compare with this commit, not a release.")
@click.option("--jax", default="", metavar="V", help="Default: the newest that has the bug.")
@click.option("--all", "watch_all", is_flag=True, help="Also run the other cases that use SOURCE.")
@click.option("--markdown", is_flag=True, help="Print Markdown for a pull request.")
@json_option
@backend_option
@shared_options()
@program_options
@comparing_options
def command(shared: Options, markdown: bool, as_json: bool, **own: Any) -> int:
    """Run cases before and after a change. Exits 0 if fixed, 1 if not, 3 if inconclusive.

    With no CASE, all the cases that use SOURCE's package must be fixed. With --gate they all
    run, and the exit code is 0 for no regression and 1 for one. --gate and --base take the current
    folder for SOURCE unless --fix is given.
    """
    if not own["fixes"] and not (own["gate"] or own["base"]):
        raise click.UsageError("Missing option '--fix'.")
    own["fixes"] = own["fixes"] or (".",)
    if own["gate"] and own["comparing"].by:
        raise InputError("--gate asks what passes; leave out --compare, or --gate.")
    if markdown and as_json:
        raise InputError("--markdown and --json both print the answer; give one.")
    with watched_session(shared) as session:
        checked = check(session, CheckOptions(**own))
    if as_json:
        say_json(rendering.as_json(checked))
    elif markdown:
        say_answer("\n".join(rendering.as_markdown(checked)).split("\n"))
    else:
        say_answer(rendering.as_text(checked))
    return checked.reason.verdict.exit_code
