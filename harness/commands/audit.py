"""`jaxbugs audit`: which known bugs some versions have, without running anything."""

from pathlib import Path

import click

from harness.commands.options import json_option, shared_options
from harness.corpus.workspace import BUNDLED, Workspace
from harness.corpus.yanked import read_yanks
from harness.expectations.affected import Answer
from harness.expectations.libraries.table import LibraryTable
from harness.plan.options import Options
from harness.reports.answers.audit import audit_json, audit_lines
from harness.reports.console import say_all, say_json
from harness.workflows.audit.compatibility import compatibility, names_to_find
from harness.workflows.audit.findings import Audit, audit, libraries_of
from harness.workflows.audit.known_bugs import known_bugs
from harness.workflows.audit.targets import read_targets
from harness.workflows.audit.upgrade import least_upgrade
from harness.workflows.audit.usage import Usage, find_usage

EXIT_CODES = {Answer.CLEAR: 0, Answer.AFFECTED: 1, Answer.UNDECIDED: 3}


@click.command("audit")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option(
    "--source",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Check this code for removed names, and show the bugs that it is likely to meet.",
)
@click.option("--all", "show_all", is_flag=True, help="Show every finding in full.")
@click.option("--verify", is_flag=True, help="Run the cases found, and the undecided ones.")
@click.option("--ignore", multiple=True, metavar="CASE", help="Leave this bug out. Repeatable.")
@shared_options(only=["bundled"])
@json_option
def command(
    targets: tuple[str, ...],
    source: Path | None,
    show_all: bool,
    verify: bool,
    ignore: tuple[str, ...],
    shared: Options,
    as_json: bool,
) -> int:
    """List what cannot work among your versions, and the known bugs that they have.

    TARGET is a project's folder, an interpreter, a venv, a file of pins (- for stdin) or
    name==version. With none, it is the active environment. Exit codes: 0 no finding; 1 findings;
    2 bad input; 3 cannot tell, because a version was not read.
    """
    workspace = Workspace.of_known_bugs(shared.bundled)
    ignored = [path.stem for pattern in ignore for path in workspace.match(pattern)]
    histories = known_bugs(workspace)
    target = read_targets(targets, libraries_of(histories))
    apis = {api for history in histories for api in history.info.apis}
    table = LibraryTable.find()
    usage = find_usage(source, apis | names_to_find(table, target)) if source else Usage()
    yanks = read_yanks(BUNDLED / "locks", workspace.locks)
    found = audit(histories, target, usage, list(dict.fromkeys(ignored)), yanks)
    if verify:
        found = _verified(found, workspace, shared)
    fit = compatibility(table, target, usage)
    upgrade = least_upgrade(found, fit)
    if as_json:
        answer = audit_json(found, fit, upgrade, workspace)
        # It holds nothing from a run, and an editor must be able to open its places.
        say_json(answer, verbatim=answer)
    else:
        say_all(audit_lines(found, fit, upgrade, workspace, show_all=show_all))
    return EXIT_CODES[Answer.AFFECTED if fit.is_broken else found.verdict]


def _verified(found: Audit, corpus: Workspace, shared: Options) -> Audit:
    # The engine takes longer to import than a whole audit takes.
    from harness.reports.run.progress import Progress
    from harness.workflows.audit.verify import verified

    return verified(found, corpus, shared, Progress())
