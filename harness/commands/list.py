"""`jaxbugs list`: the corpus, without running anything."""

import click

from harness.commands.options import bundled_option, json_option
from harness.corpus.rating import Rating
from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import histories_of
from harness.reports.bug_history import rating_as_json, tell, tell_rating
from harness.reports.console import one_line, say, say_json


@click.command("list")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@bundled_option
@json_option
def command(patterns: tuple[str, ...], bundled: bool, as_json: bool) -> None:
    """List the cases, each with its title, its tags and what is known of its bug."""
    cases = Workspace.find(bundled=bundled).select(patterns)
    histories = dict(zip((case.id for case in cases), histories_of(cases), strict=True))
    if as_json:
        entries = [
            {
                "id": case.id,
                "title": case.title,
                "issue": case.issue,
                "tags": case.tags,
                "scenarios": {scenario.name: scenario.role for scenario in case.scenarios},
                "apis": case.apis,
                "marks": [mark.text for mark in case.marks],
                **rating_as_json(case.rating),
                "story": tell(histories[case.id]),
                "fixed_in": {name: str(v) for name, v in histories[case.id].fixed_in.items()},
            }
            for case in cases
        ]
        say_json({"cases": entries}, verbatim=["cases"])
        return
    width = max(len(case.id) for case in cases)
    for case in cases:
        tags = f" [{', '.join(case.tags)}]" if case.tags else ""
        line = f"{case.id:{width}}  {case.title}{tags}"
        history = histories[case.id]
        line += f" ({tell(history)})" if history.observations or history.awaits_a_gpu else ""
        if case.rating != Rating():
            line += f" ({tell_rating(case.rating)})"
        say(one_line(line))
