"""`pinpoint` on real JAX; and on a tiny one, where it must say that it cannot tell."""

import json
import subprocess

import pytest

from support.paths import REPOSITORY
from support.project import Project, base_variables
from support.releases import python_with

# As tests/support/releases.py has them, so that their downloads are shared.
PYTHONS = """
    jax:
      - {name: old, jax: 0.7.2, python: "3.11"}
      - {name: new, jax: 0.12.1, python: "3.13"}
"""
WINDOWS = """
    import jax, jax.numpy as jnp

    def window(series, start):
        return jax.lax.dynamic_slice(series, (start,), (2,))

    def misfit(series):
        return jnp.sum(jax.vmap(window, (None, 0))(series, jnp.array([0, 9])) ** 2)

    @jax.jit
    def descend(series):
        return jax.lax.fori_loop(0, 3, lambda _, x: x - 0.1 * jax.grad(misfit)(x), series)

    print(descend(jnp.arange(6.0)))
"""
# One release's rounding is played by a factor, so that this holds on any processor.
CHAOS = """
    import jax, numpy as np

    LAST_PLACE = np.float32(1 + 2**-23 * (jax.__version_info__ > (0, 8)))

    @jax.jit
    def orbit(x):
        return jax.lax.fori_loop(0, 200, lambda _, x: 3.9 * x * (1 - x) * LAST_PLACE, x)

    print(orbit(np.float32([0.2, 0.3])))
"""


@pytest.fixture
def on_real_jax(tmp_path, index):
    def answer(source, code):
        project = Project(tmp_path, index)
        project.env = base_variables() | {"PYTHONPATH": str(REPOSITORY)}
        project.write("matrix.yaml", PYTHONS)
        project.write("fit.py", source)
        done = project.jaxbugs("pinpoint", "fit.py", "--jax", "old,new", "--json", code=code)
        return project.folder, json.loads(done.stdout)

    return answer


@pytest.mark.real_jax
def test_a_wrong_gradient_in_a_loop_is_traced_to_its_line_and_its_case(on_real_jax):
    folder, answer = on_real_jax(WINDOWS, code=0)
    assert (answer["conclusion"], answer["wrong_on"]) == ("computation", "0.7.2")
    assert answer["at"] == {"file": "fit.py", "line": 5, "function": "window"}
    assert (answer["reference"], answer["loop_steps"]) == ("finite differences", [0])
    assert answer["known"] == ["jax_34228_vmap_dynamic_slice_gradient"]
    assert answer["runs"] <= 30
    with python_with("0.7.2") as python:
        ran = subprocess.run([python, answer["reproducer"]], cwd=folder, capture_output=True)
    assert b"AssertionError" in ran.stderr
    assert "dynamic_slice" in (folder / "reports/pinpoint/report.md").read_text()


@pytest.mark.real_jax
def test_chaos_is_rounding_and_blames_no_release(on_real_jax):
    _, answer = on_real_jax(CHAOS, code=0)
    assert (answer["conclusion"], answer["wrong_on"]) == ("rounding", None)
    assert answer["reproducer"] is None and answer["known"] == []


def pinpoint(project, source, *flags, code):
    script = project.write("s.py", source)
    return project.jaxbugs("pinpoint", script, "--jax", "0.5.0,0.6.0", *flags, code=code)


@pytest.mark.shares_environments
@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        ("print('loss 1.5')", 1, "gives the same results on jax 0.5.0 and 0.6.0"),
        ("import random\nprint(random.random())", 3, "differs from itself"),
        ("x = 1", 3, "It prints no steady result"),
        ("import jax\nprint(1 / (jax.release[1] - 5))", 3, "It fails on jax 0.5.0 (ZeroDivision"),
        ("import jax\nprint(jax.release[1] * 1.5)", 3, "No computation was seen"),
    ],
    ids=["same", "unsteady", "silent", "fails", "not watched"],
)
def test_no_cause_is_named_that_no_run_showed(project, source, code, words):
    assert words in pinpoint(project, source, code=code).stdout
    assert not (project.folder / "reports/pinpoint/report.md").exists()


@pytest.mark.shares_environments
def test_a_slowdown_in_which_no_computation_was_seen_is_not_blamed_on_one(project):
    source = "import jax\nprint('took', 9 if jax.release >= (0, 6) else 1, 's')"
    answer = json.loads(pinpoint(project, source, "--compare", "time", "--json", code=3).stdout)
    assert (answer["conclusion"], answer["at"], answer["restored_by"]) == ("inconclusive", None, [])
    assert answer["time"]["pace"] == "slower"
    assert "No computation was seen" in answer["cannot_tell"][0]


@pytest.mark.shares_environments
def test_bad_input_is_refused_before_anything_runs(project):
    script = project.write("s.py", "print(1)")
    refused = project.jaxbugs("pinpoint", script, "--jax", "0.5.0", code=2)
    assert "name two releases" in refused.stderr
    mine = project.write("reports/pinpoint/report.md", "my notes")
    assert "report.md" in pinpoint(project, "print(1)", code=2).stderr
    assert mine.read_text() == "my notes"
