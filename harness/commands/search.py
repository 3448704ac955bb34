"""`jaxbugs search`: which known bug some words, a link or a log are about."""

import re
import sys

import click

from harness.basics.errors import InputError
from harness.commands.options import bundled_option, json_option
from harness.corpus.workspace import Workspace
from harness.reports.bug_history import tell
from harness.reports.console import say, say_json
from harness.reports.wording import count
from harness.workflows.search import Match, search

MAX_SHOWN = 10


@click.command("search")
@click.argument("words", metavar="TEXT|-", nargs=-1, required=True)
@bundled_option
@json_option
def command(words: tuple[str, ...], bundled: bool, as_json: bool) -> int:
    """Find known bugs by words, a label like diffrax#512, a link, or a whole log (- for stdin).

    Exit codes: 0 a match; 1 none; 2 bad input.
    """
    text = sys.stdin.buffer.read().decode(errors="replace") if words == ("-",) else " ".join(words)
    if not text.strip():
        raise InputError("there is nothing to search for; give words, a link or a log.")
    matches, known = search(Workspace.of_known_bugs(bundled), text)
    if as_json:
        say_json({"matches": list(map(_as_json, matches)), "known": known}, verbatim=["matches"])
        return 0 if matches else 1
    for match in matches[:MAX_SHOWN]:
        info = match.history.info
        say(f"{info.id}\n  {info.title}\n  why:     {match.why}\n  history: {tell(match.history)}")
        if info.issue:
            say(f"  report:  {info.issue}")
    if len(matches) > MAX_SHOWN:
        say(f"And {len(matches) - MAX_SHOWN} more; --json has them all.")
    if not matches:
        say(f"This fits none of the {count(known, 'known bug')}; it may be a new one.")
        if re.search(r"(^|==| )\d+\.\d+\.\d+$", text):
            say("For the bugs of a version, use `jaxbugs audit name==version`.")
    return 0 if matches else 1


def _as_json(match: Match) -> dict[str, object]:
    info = match.history.info
    about = {"title": info.title, "issue": info.issue, "story": tell(match.history)}
    return {"case": info.id, "why": match.why, **about}
