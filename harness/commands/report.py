"""`jaxbugs report`: one set of reports from the results of one or more runs."""

from pathlib import Path

import click

from harness.commands.options import check_folders, history_option, out_option
from harness.reports.console import say, say_all, say_answer
from harness.reports.publish import refuse_other_files, tell_taken, write_reports
from harness.reports.run.terminal import overview_lines
from harness.results.merge import merged_run


@click.command("report")
@click.argument(
    "files", metavar="RESULTS.json...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@out_option
@history_option
@click.option(
    "--backend",
    "backends",
    multiple=True,
    metavar="B",
    help="Count it as an error if nothing ran on this backend.",
)
@click.option(
    "--single-page",
    is_flag=True,
    help="Write an index.html that stands alone, and no page for each bug and release.",
)
def command(
    files: tuple[Path, ...],
    out: Path,
    history: Path | None,
    backends: tuple[str, ...],
    single_page: bool,
) -> int:
    """Merge shards and CPU and GPU runs, and write their reports. Nothing is run.

    A folder stands for the results.json in it.
    """
    check_folders(out, history)
    refuse_other_files(out)
    run = merged_run(files, backends, history)
    say_all(tell_taken(write_reports(run, out, single_page=single_page)))
    say_answer(overview_lines(run))
    say(f"Report: {out / 'index.html'}")
    return run.exit_code
