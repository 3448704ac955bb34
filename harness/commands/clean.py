"""`jaxbugs clean`: shows and frees the cache's disk use."""

import click

from harness.basics.settings import cache_folder, disk_budget
from harness.reports.console import say
from harness.workflows.clean import PARTS, clean, disk_use
from harness.workflows.shared.session import open_session


@click.command("clean")
@click.option("--dry-run", "-n", is_flag=True, help="Only show the disk use.")
@click.option("--keep-results", is_flag=True, help="Keep the cached results.")
def command(dry_run: bool, keep_results: bool) -> None:
    """Show what the cache holds, and remove it. What a running command uses is kept."""
    cache = cache_folder()
    before = disk_use(cache)
    say(f"Cache: {cache} (budget {disk_budget() / 1e9:g} GB)")
    for part, size in before.items():
        say(f"{size / 1e6:10,.1f} MB  {PARTS[part]}")
    if dry_run:
        return
    with open_session() as session:
        in_use = clean(session, keep_results=keep_results)
    freed = sum(before.values()) - sum(disk_use(cache).values())
    kept = f"; kept {in_use} environments that are in use" if in_use else ""
    say(f"Freed {max(freed, 0) / 1e6:,.1f} MB{kept}.")
