"""`jaxbugs run`: the matrix."""

from functools import cache
from pathlib import Path
from typing import Any

import click

from harness.commands.options import (
    check_folders,
    check_use_env,
    history_option,
    out_option,
    shared_options,
    use_env_option,
)
from harness.commands.programs import ProgramCommand, program_options
from harness.corpus.matrix import DEFAULT_PROFILE
from harness.plan.options import Options
from harness.reports.console import say, say_all, say_answer
from harness.reports.page.live import live_page
from harness.reports.publish import (
    WRITTEN,
    keep_written,
    refuse_other_files,
    tell_taken,
    write_reports,
)
from harness.reports.run.progress import Progress
from harness.reports.run.terminal import history_lines, shard_line, summary
from harness.workflows.run import RunOptions, plan_run, run_plan
from harness.workflows.shared.session import open_session


@click.command("run", cls=ProgramCommand)
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option("--jax", multiple=True, metavar="V,V,A..B", help="Just these columns.")
@click.option("--package", default="", metavar="NAME", help="Make its releases the columns.")
@click.option("--versions", multiple=True, metavar="V,V,A..B", help="The releases of --package.")
@click.option("--backend", "backends", multiple=True, metavar="B", help="cpu or gpu.")
@use_env_option
@click.option("--profile", default=DEFAULT_PROFILE, metavar="NAME", help="A profile of the matrix.")
@click.option("--shard", metavar="I/N", help="Run part I of N; `jaxbugs report` merges the parts.")
@out_option
@history_option
@shared_options()
@program_options
def command(shared: Options, out: Path, **own: Any) -> int:
    """Run cases across JAX releases and backends, and write the status table.

    CASE is a path, an id, a part of an id, or a glob. With none, the whole corpus runs.
    """
    options = RunOptions(**own)
    check_use_env(options.use_env, options.jax or options.package or options.versions, shared)
    check_folders(out, options.history)
    refuse_other_files(out)
    with open_session(shared, Progress(lists_results=True)) as session:
        plan = plan_run(session, options)
        page = out / "index.html"
        announce = cache(
            lambda: session.observer.note(f"Report, filling in as results come: {page}")
        )
        # A whole corpus is sure to take a while. Another run may end before it has such a page.
        if any(job.starts_first for job in plan.jobs) and not options.patterns:
            announce()
        say_all(shard_line(shard, len(plan.jobs)) for shard in plan.outline.shards)
        with session.supervisor.stopping_gently():
            with live_page(page, plan.so_far, announce):
                run = run_plan(session, plan)
            try:
                # First, since a reader that has stopped reading can hold up what is printed.
                taken = write_reports(run, out)
                kept = {
                    Path(job.case.id, f"{job.column.lock_name}-{job.backend}"): folder
                    for job, folder in plan.written.items()
                }
                keep_written(kept, out)
            finally:
                say_answer(summary(run))
                if options.history:
                    say_answer(history_lines(run))
    say_all(tell_taken(taken))
    if plan.written:
        say(f"What it wrote: {out / WRITTEN}")
    say(f"Report: {page}")
    return run.exit_code
