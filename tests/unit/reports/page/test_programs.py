import ast

from harness.corpus.case import Role
from harness.expectations.bug_history import history_of
from harness.reports.page.programs import Programs
from harness.results.model import CaseInfo, ScenarioInfo

from support.snapshot import HISTORIES

SOURCE = '''# /// script
# ///
"""A title."""
from __future__ import annotations
import os
if __name__ == "__main__":
    os.environ["MODE"] = "bad"
import jax; import numpy

def unused(): pass

# Why it helps.
def helper(x): return x

def test_bug():
    helper(0)

def test_way():
    helper(1)

if __name__ == "__main__":
    with build():
        test_bug()
'''


def programs(source):
    roles = {"test_bug": Role.BUG, "test_way": Role.WORKAROUND}
    scenarios = {"test_way": ScenarioInfo(env={"MODE": 'a "b"'})}
    return Programs(history_of(CaseInfo("a", roles=roles, source=source, scenarios=scenarios)))


def test_a_program_has_its_variables_and_what_it_calls_and_no_more():
    text = programs(SOURCE).whole("test_way")
    assert text.startswith("from __future__ import annotations\n\nimport os\n")
    assert text.index('os.environ["MODE"] = "a \\"b\\""') < text.index("import jax")
    assert "# Why it helps.\ndef helper" in text and text.count("import numpy") == 1
    assert not any(word in text for word in ("unused", "test_bug", "bad", "///"))
    assert text.endswith('    with build():\n        test_way()\n    print("passed")\n')


def test_a_change_marks_what_differs():
    lines = programs(SOURCE.replace("helper(0)", 'os.environ["MODE"] = "a \\"b\\""\n    helper(0)'))
    assert [(each.sign, "".join(each.parts[1::2])) for each in lines.change("test_way")] == [
        (" ", ""),
        ("-", "0"),
        ("+", "1"),
    ]


def test_without_a_source_there_is_nothing_to_copy():
    for source in ("", "def ("):
        assert (programs(source).whole("test_way"), programs(source).change("test_way")) == ("", [])


def test_every_program_of_the_snapshot_keeps_the_functions_that_it_names():
    for history in HISTORIES.values():
        its = Programs(history)
        assert "".join(its.split_file()) == history.info.source
        for name in history.named(Role.WORKAROUND):
            whole, case = ast.parse(its.whole(name)), ast.parse(history.info.source)
            named = {node.id for node in ast.walk(whole) if isinstance(node, ast.Name)}
            kept, every = (
                {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
                for tree in (whole, case)
            )
            assert name in named and named & every <= kept
