"""`jaxbugs search`: which known bug, or which change of JAX's, some words or a log are about."""

import sys

import click

from harness.basics.errors import InputError
from harness.commands.options import bundled_option, json_option
from harness.corpus.workspace import Workspace
from harness.expectations.libraries.table import LibraryTable
from harness.reports.answers.search import answer_as_json, describe
from harness.reports.console import say_all, say_json
from harness.workflows.libraries.recognising import recognise
from harness.workflows.search import readable_part, search


@click.command("search")
@click.argument("words", metavar="TEXT|-", nargs=-1, required=True)
@bundled_option
@json_option
def command(words: tuple[str, ...], bundled: bool, as_json: bool) -> int:
    """Find known bugs by words, a label like diffrax#512, a link, or a whole log (- for stdin).

    It also explains a name that JAX has removed, a library that fails beside a JAX release, and a
    changed default.

    Exit codes: 0 a match; 1 none, or only bugs of the same kind; 2 bad input.
    """
    text = sys.stdin.buffer.read().decode(errors="replace") if words == ("-",) else " ".join(words)
    if not text.strip():
        raise InputError("there is nothing to search for; give words, a link or a log.")
    matches, known = search(Workspace.of_known_bugs(bundled), text)
    table = LibraryTable.find()
    recognised = recognise(table, readable_part(text))
    if as_json:
        say_json(answer_as_json(recognised, matches, known), verbatim=["matches", "of_the_kind"])
    else:
        say_all(describe(table, recognised, matches, known, text))
    return 0 if recognised or not all(match.is_only_of_the_kind for match in matches) else 1
