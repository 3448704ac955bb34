"""Text is cleaned where it leaves."""

import json
from pathlib import Path

from harness.basics.scrubbing import remember_secrets
from harness.reports.console import Rows, say, say_answer, say_json
from harness.reports.wording import code, first_line

SECRET = "kept|from-every-reader"
FILE = str(Path.home() / "work" / "bug.py")
remember_secrets([f"A_TOKEN={SECRET}"], [])


def test_a_message_keeps_its_paths_and_an_answer_does_not(capsys):
    say(f"{FILE} {SECRET}")
    say_answer([f"{FILE} {SECRET}"])
    assert capsys.readouterr().out == f"{FILE} ***\n~/work/bug.py ***\n"


def test_nothing_in_an_answer_drives_the_terminal_or_starts_a_line(capsys):
    hostile = f"\x1b[2J\nfixed: [bold]{SECRET}"
    say_answer([hostile, Rows([hostile], [[hostile]])])
    assert capsys.readouterr().out.count("\\x1b[2J fixed: [bold]***") == 3


def test_json_is_scrubbed_at_every_depth_but_for_its_verbatim_fields(capsys):
    say_json({"runs": [{"detail": (FILE, SECRET, 1)}], "path": FILE}, verbatim=["path"])
    expected = {"runs": [{"detail": ["~/work/bug.py", "***", 1]}], "path": FILE}
    assert json.loads(capsys.readouterr().out) == expected


def test_a_cut_leaves_no_half_of_a_secret():
    for cut in (first_line, code):
        assert "kept" not in cut(f"it sent {SECRET} and more", 20)
