"""`jaxbugs pinpoint`: the line at which a program's numbers or speed changed, and why."""

from pathlib import Path
from typing import Any

import click

from harness.basics.own_files import refuse_others, write_own
from harness.basics.scrubbing import scrub
from harness.commands.options import (
    OF_A_SIGNATURE,
    budget_option,
    check_folders,
    json_option,
    shared_options,
)
from harness.commands.programs import ProgramCommand, program_options
from harness.commands.running import comparing_options, watched_session
from harness.plan.options import Options
from harness.reports.answers.pinpoint import Answer
from harness.reports.console import say_answer, say_json
from harness.reports.publish import keep_written
from harness.workflows.pinpoint.model import Pinpointed
from harness.workflows.pinpoint.reproducer import DATA_FILE
from harness.workflows.pinpoint.workflow import DEFAULT_BUDGET, PinpointOptions, pinpoint

FILES = ("reproducer.py", DATA_FILE, "draft_case.py", "report.md")


@click.command("pinpoint", cls=ProgramCommand)
@click.argument("pattern", metavar="PROGRAM", required=False)
@click.option("--jax", required=True, metavar="A,B", help="The two releases, the known one first.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports/pinpoint",
    metavar="DIR",
    help="Where the reproducer and the report go. Default: reports/pinpoint.",
)
@budget_option(DEFAULT_BUDGET)
@json_option
@shared_options(without=[*OF_A_SIGNATURE, "bundled", "expect", "fresh"])
@program_options
@comparing_options
def command(shared: Options, out: Path, as_json: bool, **own: Any) -> int:
    """Find the line at which a program's numbers or speed changed between two releases, and why.

    PROGRAM is a file, or -m MODULE; its own arguments follow --. It is never edited.
    Exit codes: 0 a cause is named; 1 no difference; 3 it differs from itself, or cannot tell.
    """
    check_folders(out, None)
    refuse_others(out / name for name in FILES)
    with watched_session(shared) as session:
        found = pinpoint(session, PinpointOptions(**own))
        sides = zip(found.releases, found.written, strict=False)
        keep_written({Path(release): Path(folder) for release, folder in sides if folder}, out)
    answer = Answer(found, _write_files(found, out))
    if as_json:
        say_json(answer.as_json(), verbatim=["at", "reproducer", "files"])
    else:
        say_answer(answer.lines())
    return found.conclusion.exit_code


def _write_files(found: Pinpointed, out: Path) -> dict[str, Path]:
    contents: dict[str, str | bytes] = {}
    if reproducer := found.reproducer:
        contents |= {"reproducer.py": reproducer.script, "draft_case.py": reproducer.case}
        contents |= {DATA_FILE: reproducer.data} if reproducer.data else {}
    if found.conclusion.exit_code == 0:
        contents["report.md"] = scrub(Answer(found, {}).as_markdown())
    places = write_own({out / name: content for name, content in contents.items()})
    return {name: places[out / name] for name in contents}
