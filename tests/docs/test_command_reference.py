"""`jaxbugs --help`, and the page that is generated from the commands' help."""

import re

from click.testing import CliRunner

from docs.generate import PAGE, all_commands, render_page
from harness.cli import jaxbugs


def test_the_page_is_current():
    is_current = PAGE.read_text(encoding="utf-8") == render_page()
    assert is_current, "docs/reference/commands.md is stale; run `python docs/generate.py`"


def test_the_help_lists_each_command_once_under_who_asks():
    text = CliRunner().invoke(jaxbugs, ["--help"]).output
    groups = {
        who: re.findall(r"^  (\w+)  ", body, re.MULTILINE)
        for who, body in re.findall(r"^For (\w+).*:\n((?:  .*\n)+)", text, re.MULTILINE)
    }
    assert list(groups) == ["users", "maintainers", "contributors"]
    assert "audit" in groups["users"]
    assert "check" in groups["maintainers"]
    assert "add" in groups["contributors"]
    assert [name for names in groups.values() for name in names] == list(all_commands())
    assert not re.search(r"\w\.\.\.$", text, re.MULTILINE), "a summary is cut short"
