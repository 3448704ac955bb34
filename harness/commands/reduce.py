"""`jaxbugs reduce`: the smallest program that still has the same bug."""

from pathlib import Path
from typing import Any

import click

from harness.basics.errors import InputError
from harness.basics.own_files import free_name, refuse_others, write_own
from harness.commands.options import (
    OF_A_SIGNATURE,
    OF_THE_CORPUS,
    budget_option,
    json_option,
    shared_options,
)
from harness.commands.running import comparing_options, confined, confining_options, watched_session
from harness.corpus.workspace import Workspace
from harness.plan.options import Options
from harness.reports.answers.triage import reduction_json, reduction_line
from harness.reports.console import say, say_answer, say_json
from harness.workflows.reduce.workflow import DEFAULT_BUDGET, ReduceOptions, reduce


@click.command("reduce")
@click.argument("file")
@click.option("--jax", required=True, metavar="V", help="A release that has the bug.")
@click.option(
    "--good",
    default="",
    metavar="V",
    help="A release on which it must still pass. Default: one is looked for, unless V is none.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Default: NAME_reduced.py, here.",
)
@budget_option(DEFAULT_BUDGET)
@json_option
@confining_options
@shared_options(without=[*OF_THE_CORPUS, *OF_A_SIGNATURE, "confine"])
@comparing_options
def command(shared: Options, file: str, out: Path | None, as_json: bool, **own: Any) -> int:
    """Shrink a script, a test or a notebook while it stays the same bug.

    Exit codes: 0 done, or out of budget; 2 bad input; 3 it does not fail steadily.
    """
    case = Workspace.find().select_one(file)
    if out and out.exists() and out.samefile(case.path):
        raise InputError(f"--out: {out} is the file to reduce; name another.")
    refuse_others([out] if out else [])
    shared = confined(shared, own.pop("no_confine"), own.pop("allow_builds"), own.pop("yes"))
    with watched_session(shared) as session:
        [case] = session.overridden([case])
        reduction = reduce(session, case, ReduceOptions(**own))
    out = out or free_name(Path(f"{case.id}_reduced.py"))
    out = write_own({out: reduction.source})[out]
    if as_json:
        answer = reduction_json(reduction) | {"path": str(out), "confined": shared.confine}
        say_json(answer, verbatim=["source", "path"])
    else:
        say(reduction.source)
        say_answer([reduction_line(reduction)])
        say(f"Wrote {out}")
    return 130 if reduction.stopped_by == "interrupt" else 0
