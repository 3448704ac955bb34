"""`jaxbugs add` on reports as people write them. A true case passes where the bug is fixed."""

import json
import os
import pty

import pytest

from harness.corpus.loading import load_case

from support.project import statuses

pytestmark = pytest.mark.shares_environments

# area() is wrong for 0 in lib 2.5, the release of jax 0.6.0's era, and right before and after.
LIB = """
def area(side): return side * side + (0.5 if __version__ == "2.5" and not side else 0.0)
def old():
    if __version__ == "2.5": __import__("warnings").warn("this is going away", FutureWarning)
def pick(): return [1][__version__ == "2.5"]
def draw(): raise ValueError("`draw` requires `canvas` to be installed.")
"""


@pytest.fixture
def project(project):
    for version, date in (("1.5", "2025-02-01"), ("2.5", "2025-05-01"), ("3.5", "2025-08-01")):
        project.index.publish("lib", version, date, LIB)
    return project


def fenced(code):
    return f"```python\nimport lib\n{code}\n```\n"


def add(project, text, *flags, code=0, name="issue.md"):
    project.write(name, text)
    done = project.jaxbugs("add", name, "--yes", *flags, code=code)
    assert bool(list(project.folder.glob("cases/*"))) == (code == 0)
    return done.stdout + done.stderr


CHECK = "assert lib.area(0) == 0, 'not empty'"
ON = "\njax 0.6.0"
TRUE_CASES = {
    "comment": (fenced("print(lib.area(0))  # 0.5, should be 0") + ON, False),
    "repl": (
        f"The last ought to be 0.\n```\n>>> import lib\n>>> lib.area(0)\n0.5\n```{ON}",
        False,
    ),
    "expected and got": (
        fenced("print('a', lib.area(0))") + f"Expected `0.0`, got 0.5.{ON}",
        False,
    ),
    "sibling": (
        fenced("print(lib.area(2))  # 4.0, correct\nprint(lib.area(0))  # expected: 0.0") + ON,
        True,
    ),
    "printed comparison": (fenced("print(lib.area(0) == 0)") + ON, False),
    "release said to work": (
        fenced("print(lib.area(0))") + "Fine in jax 0.5.0, broke in 0.6.0.",
        False,
    ),
    "later block": (fenced("assert lib.area(1) == 1") + "But:\n" + fenced(CHECK) + ON, True),
    "never called": (fenced(f"def test_it():\n    {CHECK}") + ON, False),
    "exits with 0": (fenced("if lib.area(0) != 0:\n    sys.exit(0)\nsys.exit(1)") + ON, False),
    "browser": (f"Area is off #3\n\nOpen\n\nRun:\nimport lib\n\n{CHECK}\nIt fails.\n{ON}", False),
    "range": (fenced(CHECK) + "Seen on JAX versions 0.5.0 through 0.6.0.", False),
    "neighbour": (fenced(CHECK) + "jax 0.7.0", False),
    "no version": (fenced(CHECK), False),
    "submodule": (fenced(f"import xml\nxml.dom.Node\n{CHECK}") + ON, False),
    "only assigned": (fenced("empty = lib.area(0)  # should be 0") + ON, False),
    "an unknown line": (
        fenced("print(mine(0))\nprint(lib.area(0))  # should be 0") + ON,
        False,
    ),
    "the claim that a later release bears out": (
        fenced("print(lib.area(2))  # should be 5\nprint(lib.area(0))  # should be 0") + ON,
        False,
    ),
    "a warning": (
        f"# old() warns\n{fenced('lib.old()')}```\nFutureWarning: this is going away\n```{ON}",
        False,
    ),
    "a nightly": (fenced("lib.pick()") + "It raises an error.\n\njax: 0.7.0.dev20250501", False),
    "fragments after it": (fenced(f"{CHECK}\nprint(undefined)") + ON, False),
}


@pytest.mark.parametrize(("text", "has_control"), TRUE_CASES.values(), ids=TRUE_CASES)
def test_a_report_becomes_a_true_case(project, text, has_control):
    add(project, text)
    found = statuses(project.run("--jax", "reported,0.7.0"), "role", "column")
    assert (found["bug", "reported"], found["bug", "0.7.0"]) == ("reproduced", "passed")
    controls = [status for (role, _), status in found.items() if role == "control"]
    assert controls == ["passed"] * 2 * has_control


def test_a_copied_page_runs_on_the_release_of_its_day(project):
    told = add(project, f"Area is off #3\nsomeone opened on May 2, 2025\n{fenced(CHECK)}")
    assert "Ran on jax 0.6.0" in told and "Tried" not in told


def test_a_release_in_between_confirms_what_the_newest_cannot_run(project):
    project.index.publish_jax("0.8.0", "2025-10-10", "raise RuntimeError('gone')")
    told = add(project, fenced(f"import jax\n{CHECK}") + ON)
    assert "It passes on jax 0.7.0. On jax 0.8.0 it ends otherwise" in told


def test_what_a_part_of_jax_needs_unasked_is_among_the_guessed_packages(project):
    project.write("issue.md", fenced("jax.export.export(lib.area)"))
    assert "absl-py" in project.jaxbugs("add", "issue.md", code=2).stdout


def test_a_notebook_is_a_report_too(project):
    cells = [
        {"cell_type": "markdown", "source": "# Area\nIt should be 0."},
        {"cell_type": "code", "source": "!pip install jax==0.6.0\nimport lib\nlib.area(0)"},
    ]
    cells = [cell | {"metadata": {}} for cell in cells]
    text = json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": cells})
    assert "comes from the report, which says `should be 0`" in add(project, text, name="a.ipynb")


def test_with_no_right_value_the_draft_is_ready_for_one(project):
    told = add(project, fenced("print(lib.area(0))") + f"That looks odd.{ON}", code=1)
    assert "Tried jax 0.6.0; jax 0.5.0; jax 0.7.0." in told
    draft = project.folder / "reports" / "drafts" / "issue.py"
    hint = "# assert lib.area(0) == ...  # It printed 0.5"
    assert hint in draft.read_text()
    draft.write_text(draft.read_text().replace(hint, CHECK))
    project.jaxbugs("add", draft, code=0)


def test_an_older_release_of_the_package_in_the_traceback_is_tried(project):
    project.index.publish("lib", "2.2", "2025-04-25", "raise RuntimeError('this rule was removed')")
    traceback = '```\n  File "site-packages/lib/a.py"\nRuntimeError: this rule was removed\n```'
    add(project, fenced("print(1)") + traceback + ON)
    assert load_case(project.folder / "cases" / "issue.py").reported == ("jax==0.6.0", "lib==2.2")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            fenced("assert lib.area(1) == 2")
            + "Works in jax 0.5.0, not in jax 0.6.0 where it fails.",
            "says works",
        ),
        (fenced(f"lib.draw()\n{CHECK}") + ON, "again with --with canvas"),
        (fenced("lib.pick()") + f"It should raise a ValueError.{ON}", "asks for an error"),
        (fenced("print(lib.volume(0))") + f"That should be 0.{ON}", "shows no such error"),
        (
            fenced("print(lib.area(1))  # should be 1") + "Python 3.11.999, jax 0.6.0",
            "3.11.999, but",
        ),
    ],
)
def test_no_false_case_is_written(project, text, reason):
    assert reason in add(project, text, code=1)


def test_a_missing_package_is_offered(project):
    project.index.publish("canvas", "1.0", "2024-01-01")
    project.write("s.py", "exec('import canvas')\nraise KeyError('the bug')")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\n")
    done = project.jaxbugs("add", "s.py", stdin=terminal, input=None, code=0)
    os.close(keyboard), os.close(terminal)
    assert "The code needs canvas" in done.stdout and "KeyError: 'the bug'" in done.stdout


@pytest.mark.real_jax
def test_twins_and_derived_controls_on_real_jax(project):
    from harness.basics.settings import cache_folder

    project.env = dict(
        os.environ, PYTHONPATH=project.env["PYTHONPATH"], JAXBUGS_CACHE=str(cache_folder())
    )
    code = """
        import jax, jax.numpy as jnp, numpy as np
        def power(x): return 2.0 * x if isinstance(x, jax.core.Tracer) else x * x
        x = jnp.arange(4.0)
        print(power(x))
        print(jax.jit(power)(x))
    """
    project.write("twins.py", code)
    shown = project.jaxbugs("add", "twins.py", "--jax", "0.7.2", code=0).stdout
    assert "wrong value of jax.jit(power)(x)" in shown and "its twin, power(x)" in shown
    assert load_case(project.folder / "cases" / "twins.py").scenarios[1].name == "test_without_jit"
