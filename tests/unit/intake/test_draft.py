import pytest

from harness.intake.draft import DraftOptions, draft_of
from harness.intake.report import BugReport


@pytest.mark.parametrize(
    "script",
    [
        'text = """a\n  b\n"""\nraise KeyError(text)',
        'n = 2\nraise KeyError(f"""a\n{n}\nb""")',
        "def f():\n    global n\n    n += 1\nn = 1\nf()\nraise KeyError(n)",
        "def f(): return late\nlate = 3\nraise KeyError(f())",
        "x = 4\nfrom math import *\nraise KeyError(sqrt(x))",
        "def main(): raise KeyError(5)\nif __name__ == '__main__':\n  main()\nelse:\n  pass",
        '"""Title."""\nfrom __future__ import annotations\nx: Gone = 6; raise KeyError(x)',
        "#!/usr/bin/env python\n# A comment.\nimport pickle\nclass A: pass\n"
        "raise KeyError(len(pickle.dumps(7)))",
    ],
)
def test_a_wrapped_script_fails_as_the_script_did(script):
    with pytest.raises(KeyError) as direct:
        exec(script, {"__name__": "__main__"})
    module = {"__name__": "case"}
    exec(draft_of(BugReport("repro.py", script), DraftOptions()).source, module)
    with pytest.raises(KeyError) as wrapped:
        module["test_reproducer"]()
    assert wrapped.value.args == direct.value.args


def test_variables_set_before_the_imports_move_to_the_header():
    script = "import os\nos.environ['A'] = '1'\nimport jax\nos.environ['B'] = '2'\njax.f()"
    draft = draft_of(BugReport("repro.py", script), DraftOptions())
    assert draft.scenarios[0].env == {"A": "1"}
    assert '"A"' not in draft.source and 'os.environ["B"]' in draft.source
