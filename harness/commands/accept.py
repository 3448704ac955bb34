"""`jaxbugs accept`: takes a run's news into the headers."""

from pathlib import Path

import click

from harness.reports.answers.rules import rejection_line
from harness.reports.console import say, say_all
from harness.reports.wording import count
from harness.workflows.accept import accept
from harness.workflows.shared.session import open_session

DEFAULT_RESULTS = "reports/results.json"


@click.command("accept")
@click.argument("words", metavar="[RESULTS.json] [CASE]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Show the diff, and write nothing.")
def command(words: tuple[str, ...], dry_run: bool) -> int:
    """Rewrite the known_failures of the scenarios that had news in a run, and keep its evidence.

    RESULTS.json is reports/results.json by default. With no CASE, every case of the run is
    taken. Exits 1 if some news is left that no rule can hold.
    """
    path, patterns = Path(DEFAULT_RESULTS), words
    if words and words[0].lower().endswith(".json"):
        path, patterns = Path(words[0]), words[1:]
    with open_session() as session:
        accepted = accept(session, path, patterns, dry_run=dry_run)
    say_all(accepted.diffs)
    if accepted.had_news:
        say(f"{'Would rewrite' if dry_run else 'Rewrote'} {count(len(accepted.diffs), 'case')}.")
    else:
        say(f"{path} has no news{' for these cases' if patterns else ''}.")
    if accepted.recorded:
        say(f"New evidence, for evidence/: {count(accepted.recorded, 'case')}.")
    say_all((f"{file}: {rejection_line(each)}" for file, each in accepted.rejections), err=True)
    return 1 if accepted.rejections else 0
