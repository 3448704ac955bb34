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
def third(): return 1 / 3 if __import__("os").getenv("JAX_ENABLE_X64") else 0.33333334
def refuse(n):
    if n < 0: raise ValueError("a negative size")
def halve(n):
    if n and __version__ == "2.5": raise ValueError("an odd size")
def drop(n):
    if __version__ > "2": raise TypeError("lists are not accepted")
    __import__("warnings").warn("lists will be refused", DeprecationWarning, 2)
def vmap(f): raise TypeError("keywords cannot be mapped")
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
    "comment": fenced("print(lib.area(0))  # 0.5, should be 0") + ON,
    "repl": f"The last ought to be 0.\n```\n>>> import lib\n>>> lib.area(0)\n0.5\n```{ON}",
    "expected and got": fenced("print('a', lib.area(0))") + f"Expected `0.0`, got 0.5.{ON}",
    # Neither value is right, so neither may be a control's.
    "sibling": (
        fenced("print(lib.area(False))  # 0.5, not as expected\nprint(lib.area(0))  # should be 0")
        + ON
    ),
    "printed comparison": fenced("print(lib.area(0) == 0)") + ON,
    "release said to work": fenced("print(lib.area(0))") + "Fine in jax 0.5.0, broke in 0.6.0.",
    "later block": fenced("assert lib.area(1) == 1") + "But:\n" + fenced(CHECK) + ON,
    "never called": fenced(f"def test_it():\n    {CHECK}") + ON,
    "exits with 0": fenced("if lib.area(0) != 0:\n    sys.exit(0)\nsys.exit(1)") + ON,
    "browser": f"Area is off #3\n\nOpen\n\nRun:\nimport lib\n\n{CHECK}\nIt fails.\n{ON}",
    "range": fenced(CHECK) + "Seen on JAX versions 0.5.0 through 0.6.0.",
    "neighbour": fenced(CHECK) + "jax 0.7.0",
    "no version": fenced(CHECK),
    "submodule": fenced(f"import xml\nxml.dom.Node\n{CHECK}") + ON,
    "only assigned": fenced("empty = lib.area(0)  # should be 0") + ON,
    "an unknown line": fenced("print(mine(0))\nprint(lib.area(0))  # should be 0") + ON,
    "the claim that a later release bears out": (
        fenced("print(lib.area(2))  # should be 5\nprint(lib.area(0))  # should be 0") + ON
    ),
    "a warning": (
        f"# old() warns\n{fenced('lib.old()')}```\nFutureWarning: this is going away\n```{ON}"
    ),
    "a nightly": fenced("lib.pick()") + "It raises an error.\n\njax: 0.7.0.dev20250501",
    "fragments after it": fenced(f"{CHECK}\nprint(undefined)") + ON,
    "a deliberate error that is gone later": fenced("lib.halve(4)") + f"An error.{ON}",
    "lines in backticks": f"`import lib`\n\n`print(lib.area(0))`\n\nIt should be 0.{ON}",
    "undefined annotations": fenced(f"def f(side: Metres): pass\n{CHECK}") + ON,
}
WITH_A_CONTROL = {
    *("comment", "repl", "expected and got", "sibling", "release said to work", "later block"),
    *("only assigned", "an unknown line", "the claim that a later release bears out"),
    "lines in backticks",
}


@pytest.mark.parametrize("name", TRUE_CASES)
def test_a_report_becomes_a_true_case(project, name):
    add(project, TRUE_CASES[name])
    found = statuses(project.run("--jax", "reported,0.7.0"), "role", "column")
    assert (found["bug", "reported"], found["bug", "0.7.0"]) == ("reproduced", "passed")
    controls = [status for (role, _), status in found.items() if role == "control"]
    assert controls == (["passed", "passed"] if name in WITH_A_CONTROL else [])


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
        (fenced("print(lib.area(2))  # should be 5") + ON, "no other release or reference bears"),
        (fenced("print(lib.area(2), lib.area(3))") + f"4 and 9 differ.{ON}", "no run shows one"),
        (fenced("assert lib.third() == 1 / 3") + ON, "goes away in float64"),
        (fenced("lib.vmap(abs)") + f"An error.{ON}", "lib raises this TypeError on purpose"),
        (fenced("lib.refuse(-1)") + f"An error.{ON}", "lib raises this ValueError on purpose"),
        (fenced("lib.drop([])") + f"An error. Jax 0.5.0 works.{ON}", "on purpose"),
        (
            fenced("lib.gone") + f"AttributeError: module 'lib' has no{ON}",
            "release lacks",
        ),
        (fenced("sys.exit(lib.area(2) == 4)") + ON, "may ask for the wrong thing"),
        (
            fenced("assert lib.area(-2) == -4") + f"{ON}\n\nann commented on May 3\n\nBy design.",
            'calls this intended ("By design")',
        ),
    ],
)
def test_no_false_case_is_written(project, text, reason):
    assert reason in add(project, text, code=1)


def test_an_error_of_a_library_is_a_case_where_jax_accepts_the_same(project):
    told = add(project, fenced("import jax\njax.vmap = str\nlib.vmap(abs)") + f"An error.{ON}")
    assert "test_with_the_vmap_of_jax" in told and "it may be a known limit" in told


SLOW = "print('took %.4f s' % (0.9 if lib.__version__ == '2.5' else 0.1))"


@pytest.mark.parametrize(
    ("code", "times", "verdict"),
    [
        (SLOW, "0.9 against 0.1: 9 times as long", "it is slower as reported"),
        ("lib.area(2), lib.area(3)\nprint('took 0.1000 s')", "one run each", "show no slowdown"),
    ],
)
def test_a_report_about_speed_is_timed(project, code, times, verdict):
    told = add(project, f"# Slow since the last release\n{fenced(code)}{ON}", code=1)
    assert "Seconds on jax 0.6.0 against jax 0." in told and times in told and verdict in told


def test_triage_bisects_a_slowdown_by_time(project):
    project.write("issue.md", f"# Slow\n{fenced(SLOW)}Quick on jax 0.5.0, not on 0.6.0.")
    done = project.jaxbugs("triage", "issue.md", "--yes", "--no-confine", "--json", code=0)
    answer = json.loads(done.stdout)
    times = {"seconds": 0.9, "other_version": "0.5.0", "other_seconds": 0.1, "shown": True}
    assert answer["slowdown"] == times and answer["partial"] == []
    assert "9 times as long" in answer["reply"].partition("Changed between")[2]
    assert "--compare time" in answer["reply"]


@pytest.mark.parametrize("failing", ["% 3 == 0", "% 5 != 0"])
def test_a_flaky_script_gets_its_rate_and_a_repeat(project, tmp_path, failing):
    # The import is the sign of chance. The count of its runs makes the test repeatable.
    code = f"""
        import os, random, tempfile
        tempfile.mkstemp(dir={str(tmp_path / "runs")!r})
        if len(os.listdir({str(tmp_path / "runs")!r})) {failing}: raise KeyError(random.__name__)
    """
    (tmp_path / "runs").mkdir()
    assert " of 20 runs." in add(project, code, "-j1", name="flaky.py")
    [scenario] = load_case(project.folder / "cases" / "flaky.py").scenarios
    assert scenario.repeat > 3


def test_a_script_with_a_header_gets_its_control(project):
    header = '# /// script\n# dependencies = ["jax"]\n# ///\n'
    add(
        project, f"{header}import json\nprint(json.loads('1'))\nprint(json.loads('x'))", name="s.py"
    )
    scenarios = load_case(project.folder / "cases" / "s.py").scenarios
    assert [each.name for each in scenarios] == ["test_reproducer", "test_the_part_that_works"]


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
