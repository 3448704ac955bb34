"""Rewriting `known_failures` in every form of header."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.corpus.case import Rule
from harness.corpus.conditions import ALWAYS, parse_when
from harness.corpus.editing.known_failures import replace_known_failures, with_known_failures
from harness.corpus.loading import parse_case

PATH = Path("case.py")
OLD = Rule(parse_when("jax<1"), raises=("KeyError",), match="a # b")
INLINE = """{ when = "jax<1", raises = "KeyError", match = 'a # b' }"""
FORMS = {
    "none": '[tool.jaxbugs.scenarios.test_a]\nrole = "bug"  # one',
    "array": f"""[tool.jaxbugs.scenarios.test_a]
known_failures = [  # one
  # two {INLINE}
  {INLINE},  # three
  # four
]  # five
role = "bug\"""",
    "one line": f'[tool.jaxbugs.scenarios."test_a"]\nrole="bug"\nknown_failures=[{INLINE}] # one',
    "tables": """[tool.jaxbugs.scenarios.test_a]
role = "bug"

# one
[[tool.jaxbugs.scenarios.test_a.known_failures]]  # two
when = "jax<1"  # three
raises = "KeyError"  # four
# five
match = '''
a # b'''

[tool.jaxbugs.scenarios.test_a.env]
A = "1\"""",
    "dotted": f'[tool.jaxbugs.scenarios]\ntest_a.role = "bug"\ntest_a.known_failures = [{INLINE}]',
    "inline": f'[tool.jaxbugs.scenarios]\ntest_a = {{ role = "bug", known_failures = [{INLINE}] }}',
}
TOP = '#!/usr/bin/env python\n# /// script\n# dependencies = [ "jax" ]   \n#\n'
BOTTOM = (
    '#\n# [tool.jaxbugs.scenarios.test_b]  \n# role   = "control"\n# ///\n'
    "def test_a(): pass\x0c\ndef test_b(): '\u2028'"
)
patterns = st.text(st.characters(codec="utf-8", exclude_characters="()[]{}*+?\\"), max_size=150)
rules = st.builds(
    Rule,
    when=st.sampled_from([ALWAYS, OLD.when, parse_when("lib>=2,<3 and backend==gpu")]),
    raises=st.sampled_from([("KeyError",), ("A", "B")]),
    match=patterns | st.sampled_from([OLD.match, '\\d\'"""\n# ///', "long " * 40]),
)


def file_text(form):
    return TOP + "".join(f"# {line}".rstrip() + "\n" for line in FORMS[form].split("\n")) + BOTTOM


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(st.lists(st.lists(rules, max_size=3), min_size=1, max_size=2), st.booleans())
def test_rules_read_back_and_the_rest_keeps_its_bytes(form, edits, windows):
    def saved(text):
        return text.replace("\n", "\r\n") if windows else text

    mark = "\ufeff" * windows
    text = mark + saved(file_text(form))
    for new in edits:
        text = with_known_failures(PATH, text, {"test_a": new})
    plain = text.removeprefix(mark).replace("\r\n", "\n")
    assert list(parse_case(PATH, plain).scenarios[0].known_failures) == edits[-1]
    assert text == mark + saved(plain)
    assert plain.startswith(TOP) and plain.endswith(BOTTOM)
    for comment in ("# one", "# two", "# three", "# four", "# five"):
        assert plain.count(comment) == FORMS[form].count(comment)
    if form not in ("dotted", "inline"):
        assert all(len(line) <= 100 for line in plain.split("\n") if "# t" not in line[3:])


@pytest.mark.parametrize("form", ["tables", "array"])
def test_a_new_bound_changes_one_line(form, tmp_path):
    path = tmp_path / "case.py"
    path.write_text(file_text(form))
    path.chmod(0o755)
    diff = replace_known_failures(path, {"test_a": [replace(OLD, when=parse_when("jax<0.5"))]})
    removed, added = (line[1:] for line in diff.split("\n")[2:] if line.startswith(("-", "+")))
    assert added == removed.replace("jax<1", "jax<0.5")
    assert path.stat().st_mode & 0o777 == 0o755
