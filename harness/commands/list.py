"""`jaxbugs list`: the corpus, without running anything."""

import json

import click

from harness.commands.options import json_option
from harness.corpus.workspace import Workspace


@click.command("list")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@json_option
def command(patterns: tuple[str, ...], as_json: bool) -> None:
    """List the cases, each with its title and tags."""
    cases = Workspace.find().select(patterns)
    if as_json:
        entries = [
            {
                "id": case.id,
                "title": case.title,
                "issue": case.issue,
                "tags": case.tags,
                "scenarios": {scenario.name: scenario.role for scenario in case.scenarios},
            }
            for case in cases
        ]
        click.echo(json.dumps({"cases": entries}, indent=2))
        return
    width = max(len(case.id) for case in cases)
    for case in cases:
        tags = f" [{', '.join(case.tags)}]" if case.tags else ""
        line = f"{case.id:{width}}  {case.title}{tags}"
        click.echo("".join(filter(str.isprintable, line)))
