"""`jaxbugs clean`: shows and frees the cache's disk use."""

import contextlib
import os
import shutil
from pathlib import Path

import click

from harness.corpus.workspace import Workspace
from harness.session import open_session
from harness.settings import cache_folder, disk_budget

PARTS = {
    "environments": "environments",
    "bytecode": "their compiled modules",
    "wheels": "wheels that no environment uses",
    "conda": "interpreters from conda-forge",
    "results": "cached results",
    "index": "answers of the index",
}


@click.command("clean")
@click.option("--dry-run", "-n", is_flag=True, help="Only show the disk use.")
@click.option("--keep-results", is_flag=True, help="Keep the cached results.")
def command(dry_run: bool, keep_results: bool) -> None:
    """Show what the cache holds, and remove it. What a running command uses is kept."""
    cache = cache_folder()
    before = _sizes(cache)
    click.echo(f"Cache: {cache} (budget {disk_budget() / 1e9:g} GB)")
    for part, size in before.items():
        click.echo(f"{size / 1e6:10,.1f} MB  {PARTS[part]}")
    if dry_run:
        return
    with open_session(Workspace.find()) as session:
        session.provider.store.evict(0)
        in_use = len(list(session.provider.store.folder.glob("*.json")))
        # Only our own folders, since JAXBUGS_CACHE may name one that holds other things too.
        for part in (
            "index",
            *([] if keep_results else ["results"]),
            *([] if in_use else ["conda"]),
        ):
            shutil.rmtree(cache / part, ignore_errors=True)
    freed = sum(before.values()) - sum(_sizes(cache).values())
    kept = f"; kept {in_use} environments that are in use" if in_use else ""
    click.echo(f"Freed {max(freed, 0) / 1e6:,.1f} MB{kept}.")


def _sizes(cache: Path) -> dict[str, int]:
    """A file with several hard links counts once, under the first part that has it."""
    seen: set[int] = set()
    sizes = dict.fromkeys(PARTS, 0)
    for part in PARTS:
        for folder, _, names in os.walk(cache / part):
            for name in names:
                with contextlib.suppress(OSError):
                    status = os.lstat(os.path.join(folder, name))
                    if status.st_ino not in seen:
                        seen.add(status.st_ino)
                        sizes[part] += status.st_blocks * 512
    return sizes
