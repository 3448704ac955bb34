"""`jaxbugs lint`: checks cases without running them."""

from pathlib import Path

import click

from harness.authoring.display import say
from harness.authoring.linting import lint_file
from harness.commands.options import matrix_option
from harness.corpus.workspace import Workspace
from harness.errors import InputError
from harness.plan.relocking import stale_locks
from harness.session import open_session


@click.command("lint")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@matrix_option
def command(patterns: tuple[str, ...], matrix: Path | None) -> int:
    """Check that cases are fit for the corpus, and that their locks are current.

    With no CASE, the whole corpus is checked. Exits 1, with a line for each problem.
    """
    workspace = Workspace.find(matrix)
    named = [path for pattern in patterns for path in workspace.match(pattern)]
    paths = list(dict.fromkeys(named or workspace.paths.values()))
    if not paths:
        raise InputError(f"{workspace.cases}: holds no case; add one with `jaxbugs add`.")
    linted = [lint_file(path) for path in paths]
    cases = [case for case, _ in linted if case]
    problems = [problem for _, found in linted for problem in found]
    # The lock of a case that cannot be read is not left over.
    whole = not patterns and len(cases) == len(paths)
    with open_session(workspace) as session:
        problems += stale_locks(session, cases, whole=whole)
    say("\n".join(problems) or f"No problems in {len(paths)} case{'s' * (len(paths) != 1)}.")
    return 1 if problems else 0
