"""`jaxbugs bisect`: the release or commit at which an outcome changed."""

from pathlib import Path
from typing import Any

import click

from harness.commands.options import backend_option, clone_option, json_option, shared_options
from harness.commands.programs import ProgramCommand, program_options
from harness.commands.running import comparing_options, repository_finder, watched_session
from harness.plan.options import Options
from harness.reports.answers import bisect as rendering
from harness.reports.answers.rules import writing_lines
from harness.reports.answers.triage import origin_json, origin_line
from harness.reports.console import say_all, say_answer, say_json
from harness.workflows.bisect.descent import origins
from harness.workflows.bisect.workflow import BisectOptions, bisect


@click.command("bisect", cls=ProgramCommand)
@click.argument("pattern", metavar="CASE", required=False)
@click.option("--package", default="jax", metavar="NAME", help="Walk this package's releases.")
@click.option("--repo", type=click.Path(path_type=Path), metavar="DIR", help="Walk its commits.")
@click.option("--from", "first", default="", metavar="A", help="The oldest release or commit.")
@click.option("--to", "last", default="", metavar="B", help="The newest release or commit.")
@click.option("--jax", default="", metavar="V", help="The JAX for --package and --repo.")
@click.option("--commits", is_flag=True, help="Walk releases, then the commits of each change.")
@clone_option
@click.option("--quick", is_flag=True, help="Try fewer releases, and run nothing twice.")
@click.option("--write", is_flag=True, help="Put the known_failures found into the case.")
@json_option
@backend_option
@shared_options()
@program_options
@comparing_options
def command(shared: Options, as_json: bool, commits: bool, clone: bool, **own: Any) -> int:
    """Find where a case's outcome changed: among JAX's releases, a package's, or commits."""
    with watched_session(shared) as session:
        descends = commits or clone
        finder = repository_finder(session, own.pop("repo"), clone) if descends else None
        options = BisectOptions(**own)
        timeline = bisect(session, options)
        found = list(origins(session, options, timeline, finder)) if finder else []
    if as_json:
        more = {"origins": list(map(origin_json, found))} if descends else {}
        say_json(rendering.as_json(timeline) | more)
    else:
        say_answer(rendering.timeline_lines(timeline))
        say_answer(map(origin_line, found))
    if timeline.writing:
        say_all(writing_lines(timeline.writing), err=as_json)
    return 0 if timeline.is_conclusive else 3
