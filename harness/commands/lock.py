"""`jaxbugs lock`: writes locks/."""

from dataclasses import replace
from pathlib import Path

import click

from harness.commands.options import matrix_option
from harness.corpus.workspace import BUNDLED, Workspace
from harness.files import write_atomically
from harness.plan.relocking import lock_updates, stale_locks
from harness.session import open_session


@click.command("lock")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a lock is out of date.")
@click.option("--fresh", is_flag=True, help="Resolve again what is locked already.")
@matrix_option
def command(patterns: tuple[str, ...], check: bool, fresh: bool, matrix: Path | None) -> int:
    """Pin the environments of every fixed column of every profile."""
    workspace = Workspace.find(matrix)
    is_installed = BUNDLED.name == "bundled" and workspace.locks.parent == BUNDLED
    if is_installed and not check:
        workspace = replace(workspace, locks=Path("locks"))
    with open_session(workspace) as session:
        if check:
            problems = stale_locks(session, workspace.select(patterns), whole=not patterns)
            click.echo("\n".join(problems) or "The locks are current.")
            return 1 if problems else 0
        files, problems = lock_updates(
            session, workspace.select(patterns), fresh, whole=not patterns
        )
    changed = 0
    for path, text in files.items():
        if text == (path.read_text() if path.exists() else ""):
            continue
        changed += 1
        if text:
            write_atomically(path, text)
        else:
            path.unlink()
        click.echo(f"{'Wrote' if text else 'Removed'} {path}")
    click.echo("\n".join(problems) or f"The locks are current ({changed} files changed).")
    return 3 if problems else 0
