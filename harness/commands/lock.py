"""`jaxbugs lock`: writes locks/."""

from dataclasses import replace
from pathlib import Path

import click

from harness.commands.options import shared_options
from harness.corpus.workspace import Workspace, is_installed
from harness.plan.options import Options
from harness.reports.console import say_all
from harness.reports.wording import count, join
from harness.workflows.lock import (
    PLATFORMS,
    PlatformResolution,
    resolve_for,
    stale_locks,
    update_locks,
    update_yanks,
)
from harness.workflows.shared.session import open_session


@click.command("lock")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if a lock is out of date.")
@click.option("--fresh", is_flag=True, help="Resolve again what is locked already.")
@click.option("--yanked", is_flag=True, help="Write only the list of yanked releases, for `audit`.")
@click.option(
    "--platform",
    type=click.Choice(list(PLATFORMS)),
    help="Write nothing; tell which cells would be skipped there.",
)
@shared_options(only=["matrix"])
def command(
    shared: Options,
    patterns: tuple[str, ...],
    check: bool,
    fresh: bool,
    yanked: bool,
    platform: str | None,
) -> int:
    """Pin the environments of every fixed column of every profile."""
    workspace = Workspace.find(shared.matrix)
    if is_installed(workspace.locks) and not (check or platform):
        workspace = replace(workspace, locks=Path("locks"))
    with open_session(replace(shared, fresh=fresh), workspace=workspace) as session:
        if platform:
            return _tell(resolve_for(session, patterns, platform), platform)
        if check:
            problems = stale_locks(session, workspace.select(patterns), whole=not patterns)
            say_all(problems or ["The locks are current."])
            return 1 if problems else 0
        locked = update_yanks(session) if yanked else update_locks(session, patterns)
    changes = [*(f"Wrote {p}" for p in locked.written), *(f"Removed {p}" for p in locked.removed)]
    say_all(changes)
    say_all(locked.problems or [f"The locks are current ({len(changes)} files changed)."])
    return 3 if locked.problems else 0


def _tell(attempts: list[PlatformResolution], platform: str) -> int:
    say_all(
        f"{'error' if each.is_error else 'skipped'}: {join(each.cells, 2)}: {each.reason}"
        for each in attempts
        if each.reason
    )
    resolved = sum(len(each.cells) for each in attempts if not each.reason)
    total = sum(len(each.cells) for each in attempts)
    say_all([f"{resolved:,} of {count(total, 'locked cell')} resolve for {platform}."])
    return 3 if any(each.is_error for each in attempts) else 0
