import sys

import pytest

from support.project import by, write_checkout

pytestmark = pytest.mark.shares_environments

BUG = 'role = "bug"'
PASSES = {"test_a": BUG}, "def test_a(): pass"


def cached(results):
    return {result["case"]: result["cached"] for result in results}


def test_only_what_changed_runs_again(project):
    project.write("matrix.yaml", "jax: [latest]\nbackends: [cpu]")
    project.case("a_1", *PASSES)
    project.case("b_2", *PASSES, dependencies=["jax", "lib"])
    first = project.run(code=0)
    assert cached(first) == {"a_1": False, "b_2": False}
    assert project.run(code=0) == [result | {"cached": True} for result in first]
    project.case("a_1", PASSES[0], "def test_a(): assert True")
    assert cached(project.run(code=0)) == {"a_1": False, "b_2": True}
    project.index.publish("lib", "3.1", "2025-09-01")
    assert cached(project.run(code=0)) == {"a_1": True, "b_2": False}
    for arguments in (["--fresh"], ["--env", "A=1"]):
        assert cached(project.run(*arguments, code=0)) == {"a_1": False, "b_2": False}
    for entry in project.cache.glob("results/*"):
        entry.write_text(entry.read_text().replace('"passed"', '"raised"'))
    assert [(r["status"], r["cached"]) for r in project.run(code=0)] == [("passed", False)] * 2


def test_a_new_rule_runs_nothing_again_and_the_lines_move_with_the_code(project):
    code = "import warnings\ndef test_a():\n    warnings.warn('soon')\n    raise KeyError('gone')"
    project.case("a_1", {"test_a": BUG}, code)
    [before] = project.run("--jax", "0.5.0", code=1)
    rule = '\nknown_failures = [\n{ raises = "KeyError" },\n]'
    project.case("a_1", {"test_a": BUG + rule}, code)
    [kept] = project.run("--jax", "0.5.0", code=0)
    [fresh] = project.run("--jax", "0.5.0", "--fresh", code=0)
    assert (kept["cached"], kept["status"]) == (True, "reproduced")
    # The first failure was news, and so was run twice.
    of_that_run = {key: before[key] for key in ("date", "duration", "attempts", "failures")}
    assert kept == fresh | of_that_run | {"cached": True}
    assert kept["output"] != before["output"]

    project.case("a_1", {"test_a": BUG + rule + '\nenv = { A = "1" }'}, code)
    assert not project.run("--jax", "0.5.0", code=0)[0]["cached"]


def test_only_an_expected_timeout_is_cached(project):
    scenarios = {
        "test_expected": BUG + "\ntimeout = 2\nknown_failures = [{ hangs = true }]",
        "test_unexpected": BUG + "\ntimeout = 0.5",
    }
    code = "import time\ndef test_expected(): time.sleep(99)\ndef test_unexpected(): time.sleep(99)"
    project.case("a_1", scenarios, code)
    project.run("--jax", "0.5.0", code=1)
    again = by(project.run("--jax", "0.5.0", code=1), "scenario")
    assert (again["test_expected"]["cached"], again["test_unexpected"]["cached"]) == (True, False)


def test_what_can_change_unseen_is_never_cached(project):
    project.case("a_1", *PASSES)
    write_checkout(project.folder / "checkout", "lib", "9.0", "")
    project.write("helper.py", "")
    project.write("script.py", "import helper")
    for arguments in (
        ["--use-env", sys.executable],
        ["--jax", "0.5.0", "--with", "checkout"],
        ["--jax", "0.5.0", "script.py"],
    ):
        project.run(*arguments, code=0)
        assert not project.run(*arguments, code=0)[0]["cached"]


def test_the_slowest_scenario_starts_first(project, tmp_path):
    log = tmp_path / "order"
    code = f"""
        import time
        def note(name):
            with open({str(log)!r}, "a") as file: file.write(name + " ")
        def test_quick(): note("quick")
        def test_slow(): note("slow"), time.sleep(1.5)
    """
    project.case("a_1", {"test_quick": BUG, "test_slow": BUG}, code)
    project.run_here("-j1", code=0)
    project.run_here("-j1", code=0)
    assert log.read_text().split() == ["quick", "slow", "slow", "quick"]
