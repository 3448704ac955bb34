"""`jaxbugs triage`: from a report to its commit and a reply."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness.basics.errors import InputError
from harness.basics.own_files import free_name, refuse_others, write_own
from harness.commands.options import (
    OF_A_SIGNATURE,
    OF_THE_CORPUS,
    budget_option,
    clone_option,
    json_option,
    shared_options,
)
from harness.commands.running import (
    agrees,
    comparing_options,
    confined,
    confining_options,
    repository_finder,
    watched_session,
)
from harness.plan.options import Options
from harness.reports.answers.add import proposal_lines
from harness.reports.answers.triage import REDUCED_FILE, REPLY_FILE, reply, step_lines, triage_json
from harness.reports.console import say, say_all, say_answer, say_json
from harness.workflows.add.proposal import AddOptions, propose
from harness.workflows.triage.answer import Triage, TriageConclusion
from harness.workflows.triage.workflow import DEFAULT_BUDGET, Steps, TriageOptions

EXIT_CODES = {
    TriageConclusion.REPRODUCED: 0,
    TriageConclusion.NOT_REPRODUCED: 1,
    TriageConclusion.INCONCLUSIVE: 3,
}


@click.command("triage")
@click.argument("source")
@click.option("--jax", default="", metavar="V", help="The release that has the bug.")
@click.option("--from", "first", default="", metavar="A", help="The oldest JAX to bisect.")
@click.option("--to", "last", default="", metavar="B", help="The newest JAX to bisect.")
@click.option(
    "--repo", type=click.Path(path_type=Path), metavar="DIR", help="Find the commit here."
)
@clone_option
@click.option("--no-reduce", is_flag=True, help="Leave the program as it is.")
@budget_option(DEFAULT_BUDGET)
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Default: a new folder in reports/triage.",
)
@json_option
@confining_options
@shared_options(without=[*OF_THE_CORPUS, *OF_A_SIGNATURE, "scenarios", "expect", "confine"])
@comparing_options
def command(shared: Options, out: Path | None, as_json: bool, yes: bool, **own: Any) -> int:
    """Run a report, find where it began and ended, reduce it, and write a reply. Nothing is posted.

    SOURCE is whatever `add` takes. Exit codes: 0 reproduced; 1 not reproduced; 3 inconclusive.
    """
    no_confine, allow_builds = own.pop("no_confine"), own.pop("allow_builds")
    repo, clone = own.pop("repo"), own.pop("clone")
    options = TriageOptions(**own)
    # A reduced program may itself be triaged, into the folder that it came from.
    is_its_source = (
        out is not None and (out / REDUCED_FILE).resolve() == Path(options.source).resolve()
    )
    if out:
        names = [REPLY_FILE] if is_its_source or options.no_reduce else [REPLY_FILE, REDUCED_FILE]
        refuse_others(out / name for name in names)
    shared = replace(shared, extras=tuple(map(_as_path, shared.extras)))
    proposal = None
    if not options.comparing.by:
        proposal = propose(AddOptions(options.source, jax=options.jax), shared)
        shared = proposal.remaining(shared)
    is_issue = proposal is not None and proposal.report.is_issue
    if proposal and is_issue:
        say_all(proposal_lines(proposal), err=True)
    shared = confined(shared, no_confine, allow_builds, yes)
    if is_issue and not yes and not agrees("Install these packages, and run this code?"):
        raise InputError(f"{options.source}: its code was not run; read it above, then pass --yes.")
    name = proposal.draft.id if proposal else Path(options.source).stem
    with watched_session(shared) as session:
        steps = Steps(session, options, proposal, repository_finder(session, repo, clone))
        try:
            for step in steps:
                say_answer(step_lines(steps.found, step), err=as_json)
        finally:
            out = out or free_name(Path("reports", "triage", name), "_")
            written = _write(steps.found, out, not is_its_source)
    if as_json:
        answer = triage_json(steps.found) | {"folder": str(out), "confined": shared.confine}
        say_json(answer, verbatim=["reduced", "folder", "known", "related"])
    else:
        say(f"Conclusion: {steps.found.conclusion}. The reply is in {written}.")
    is_cut = steps.found.reduction and steps.found.reduction.stopped_by == "interrupt"
    return 130 if is_cut else EXIT_CODES[steps.found.conclusion]


def _as_path(text: str) -> str:
    """Absolute if it names a path. A bare word is a package, even beside a folder of that name."""
    is_path = os.path.isfile(text) or (os.path.isdir(text) and not text.isidentifier())
    return os.path.abspath(text) if is_path else text


def _write(found: Triage, out: Path, may_write_reduced: bool) -> Path:
    """Writes the reply, the reduced program and the draft, and gives the reply's place."""
    files = {out / REPLY_FILE: reply(found)}
    if found.reduction and may_write_reduced:
        files[out / REDUCED_FILE] = found.reduction.source
    # An earlier draft may have been edited.
    if found.draft and not os.path.lexists(draft := out / "cases" / found.draft.path.name):
        files[draft] = found.draft.source
    return write_own(files)[out / REPLY_FILE]
