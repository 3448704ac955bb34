"""`jaxbugs explain`, run as a user runs it."""

import json
import sys

import pytest

from harness.results.model import Result, Run
from harness.results.storage import write_run
from harness.verdict.status import Status

from support.releases import python_with

LEAKY = """
import os
os.environ["JAX_ENABLE_X64"] = "1"
import jax
LOG = []
def step(params):
    LOG.append(params["layer"]["w"])
jax.jit(step)({"layer": {"w": 1.0}})
"""
LIBRARY = """
import jax
SEEN = {}
def solve(x):
    return jax.jit(lambda guess: SEEN.update(guess=guess))(x)
"""
USES_THE_LIBRARY = """
import sys
sys.path.append({site!r})
import solver
solver.solve(1.0)
"""
LEAK_RULE = """known_failures = [{ raises = "Exception", match = 'Leaked trace', via = '%s' }]"""


@pytest.fixture(scope="module")
def python():
    with python_with("0.7.2") as found:
        yield found


@pytest.fixture
def explain(project, python):
    def run(source, *flags, code):
        script = project.write("script.py", source)
        return project.jaxbugs("explain", script, "--use-env", python, *flags, code=code).stdout

    return run


@pytest.mark.real_jax
def test_an_unedited_script_that_configures_jax_before_importing_it(explain):
    assert explain(LEAKY, code=1).splitlines()[1:] == [
        "",
        "what     jit(step): argument params['layer']['w'], float64[]",
        "held by  global LOG[0]",
        "whose    your code, script.py:5",
    ]


@pytest.mark.real_jax
def test_a_leak_is_reported_though_the_process_is_killed(explain):
    answer = json.loads(explain(LEAKY + "os.kill(os.getpid(), 9)", "--json", code=1))
    [leak] = answer["leaks"]
    assert (leak["function"], leak["argument"]) == ("step", "params['layer']['w']")
    assert (leak["holder"], leak["owner"]) == ("global LOG[0]", "user")
    assert answer["scenarios"][0]["doubt"].startswith("stopped early: SIGKILL")


@pytest.mark.real_jax
def test_no_leak_is_claimed_only_of_a_program_that_ends(explain):
    clean = "import jax\njax.eval_shape(lambda x: x, 1.0)\n"
    assert explain(clean, code=0).endswith(": no leak in 1 trace\n")
    stopped = explain(clean + "raise KeyError('early')", code=3)
    assert "inconclusive" in stopped
    assert "main stopped early: KeyError: 'early'" in stopped


@pytest.mark.real_jax
def test_many_leaks_fit_one_screen(explain):
    source = "import jax\njax.eval_shape(lambda xs: globals().update(xs), XS)"
    source = f"XS = {{f'kept{{n}}': 1.0 for n in range(30)}}\n{source}"
    lines = explain(source, code=1).splitlines()
    assert lines[0].endswith("30 leaks")
    assert len(lines) <= 25
    assert lines[-1].endswith("more leaks; --json lists them all")


@pytest.mark.real_jax
def test_a_librarys_leak_is_matched_with_the_corpus(project, explain):
    library = project.write("site-packages/solver.py", LIBRARY)
    names = ("test_bug", "test_seen", "test_refuted", "test_untried")
    code = "".join(f"def {name}(): pass\n" for name in names)
    bug = 'role = "bug"\n' + LEAK_RULE % "solver.py:solve"
    workarounds = dict.fromkeys(names[1:], 'role = "workaround"')
    project.case("solver_1_leak", {"test_bug": bug} | workarounds, code)
    lookalikes = {
        "elsewhere": 'role = "bug"\n' + LEAK_RULE % "other.py",
        "needs_a_variable": bug + '\nenv = { SOLVER_DEBUG = "1" }',
    }
    for number, (slug, table) in enumerate(lookalikes.items(), start=2):
        project.case(f"solver_{number}_{slug}", {"test_bug": table}, "def test_bug(): pass")
    recorded = {"test_seen": Status.PASSED, "test_refuted": Status.FAILED}
    results = [
        Result(
            "solver_1_leak", name, "workaround", "0.7.2", "cpu", status, packages={"jax": "0.7.2"}
        )
        for name, status in recorded.items()
    ]
    write_run(Run(results=results), project.write("reports/snapshot/results.json", ""))

    said = explain(USES_THE_LIBRARY.format(site=str(library.parent)), code=1)

    assert [line[9:] for line in said.splitlines()[3:]] == [
        "solver.SEEN['guess']",
        "the library solver, solver.py:3",
        "solver_1_leak has this signature",
        "workaround test_seen: seen to work on this release",
        "workaround test_untried: expected to work, with no run on record for this release",
        "workaround test_refuted: seen to fail on this release",
    ]


@pytest.mark.parametrize(
    ("source", "reason"),
    [("print(1)", "never imported jax"), ("import jax", "cannot be watched: its core module has")],
)
def test_a_program_that_cannot_be_watched_is_inconclusive(project, source, reason):
    script = project.write("script.py", source)
    answer = json.loads(
        project.jaxbugs("explain", script, "--jax", "0.5.0", "--json", code=3).stdout
    )
    assert (answer["conclusion"], answer["leaks"]) == ("inconclusive", [])
    assert reason in answer["scenarios"][0]["doubt"]


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--jax", "0.5.0,0.6.0"], "name just one"),
        (["--jax", "reported"], "has no cell on 'reported'; name another column"),
        (["--jax", "0.5.0", "--use-env", sys.executable], "leave out --jax"),
        (["--scenario", "mian"], "did you mean 'main'?"),
    ],
)
def test_bad_usage(project, flags, remedy):
    script = project.write("script.py", "import jax")
    assert remedy in project.jaxbugs("explain", script, *flags, code=2).stderr
