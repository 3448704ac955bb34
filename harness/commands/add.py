"""`jaxbugs add`: from a script, a saved issue or an issue's URL to a case."""

import sys
from dataclasses import replace
from typing import Any

import click

from harness.basics.errors import InputError
from harness.commands.options import OF_A_SIGNATURE, OF_THE_CORPUS, shared_options
from harness.commands.running import watched_session
from harness.corpus.rating import Trigger, Upstream
from harness.plan.options import Options
from harness.reports.answers.add import addition_lines, proposal_lines, refusal_line
from harness.reports.console import say_all, say_answer
from harness.workflows.add.proposal import AddOptions, Proposal, propose
from harness.workflows.add.saving import check_free, keep_draft, save
from harness.workflows.add.workflow import draft_case


@click.command("add")
@click.argument("source")
@click.option("--yes", "-y", is_flag=True, help="Run an issue's code without asking.")
@click.option("--jax", default="", metavar="V", help="The release that has the bug.")
@click.option("--name", default="", metavar="ID", help="Like somelib_123_short_slug.")
@click.option("--issue", default="", metavar="URL", help="The upstream report.")
@click.option("--tag", "tags", multiple=True, metavar="T", help="Repeatable.")
@click.option(
    "--trigger",
    type=click.Choice(list(map(str, Trigger)), case_sensitive=False),
    metavar="WORD",
    help="What it takes to meet the bug: ordinary, unusual or extreme.",
)
@click.option(
    "--upstream",
    type=click.Choice(list(map(str, Upstream)), case_sensitive=False),
    metavar="STATE",
    help=f"Where the report stands: {', '.join(Upstream)}.",
)
@click.option("--fix", default="", metavar="URL", help="The fixing commit or pull request.")
@click.option("--control", "controls", multiple=True, metavar="NAME", help="A test_* function.")
@click.option(
    "--workaround", "workarounds", multiple=True, metavar="NAME", help="A test_* function."
)
@shared_options(without=[*OF_THE_CORPUS, *OF_A_SIGNATURE, "scenarios", "expect"])
def command(shared: Options, yes: bool, **own: Any) -> int:
    """Run a reproducer, and write it to cases/ with the failure that it showed.

    SOURCE is a script, a notebook, a saved issue, or the URL of a GitHub issue.
    Exits 1, and writes no case, if the run did not show a bug.
    """
    proposal = propose(AddOptions(**own), shared)
    check_free(proposal.draft.path)
    if proposal.report.is_issue:
        say_all(proposal_lines(proposal))
        if not yes:
            _ask(proposal, shared.confine)
    while True:
        with watched_session(proposal.remaining(shared)) as session:
            addition = draft_case(session, proposal)
            saved = save(session, addition)
        is_new = addition.missing and addition.missing not in shared.extras
        question = f"The code needs {addition.missing}. Install that too, and try again?"
        if yes or not (is_new and sys.stdin.isatty() and click.confirm(question)):
            break
        shared = replace(shared, extras=(*shared.extras, addition.missing))
        proposal = propose(AddOptions(**own), shared)
    say_answer(addition_lines(addition, saved))
    if addition.refusal:
        say_answer([refusal_line(addition.report.place, addition.refusal, saved)], err=True)
    return 1 if addition.refusal else 0


def _ask(proposal: Proposal, confine: bool) -> None:
    place = proposal.report.place
    if not sys.stdin.isatty():
        raise InputError(f"{place}: its code was not run; read it above, then pass --yes.")
    running = (
        "Run this code, confined?"
        if confine
        else "Run this code, with your rights? (--confine runs it without them.)"
    )
    for question in ("Install these packages?", running):
        if not click.confirm(question):
            draft = keep_draft(proposal.pinned_draft)
            raise InputError(f"{place}: nothing was run; edit the draft in {draft} and add that.")
