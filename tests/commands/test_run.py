"""`jaxbugs run` as a user meets it."""

import json
import os
import pty
import shlex
import subprocess
import sys

import pytest

from support.project import by, statuses

BUG = 'role = "bug"'
CONTROL = 'role = "control"'
KNOWN = BUG + '\nknown_failures = [{ when = "jax<0.6", raises = "KeyError", match = "old" }]'
OLD_BUG = """
    import jax
    def test_bug():
        if jax.release < (0, 6):
            raise KeyError("old")
    def test_control():
        pass
"""


def test_a_cell_repeats_by_its_own_command(project):
    project.case("jax_1_old", {"test_bug": KNOWN, "test_control": CONTROL}, OLD_BUG)
    results = by(project.run(code=0), "column", "scenario")
    assert results["0.6.0", "test_bug"]["status"] == "passed"
    old = results["0.5.0", "test_bug"]
    assert (old["status"], old["news"], old["detail"]) == ("reproduced", None, "KeyError: 'old'")
    assert old["packages"] == {"jax": "0.5.0", "jaxlib": "0.5.0"}
    assert 'File "jax_1_old.py"' in old["output"]
    project.jaxbugs(*shlex.split(old["command"])[1:], code=0)
    repeated = statuses(project.results("reports/repeat"), "scenario")
    assert repeated == {"test_bug": "reproduced", "test_control": "passed"}


def test_news_comes_first_and_is_confirmed(project):
    project.case("jax_1_old", {"test_bug": BUG, "test_control": CONTROL}, OLD_BUG)
    finished = project.jaxbugs("run", "--jax", "v0.5", code=1)
    assert finished.stdout.splitlines()[1].startswith(
        "  REGRESSED, failed: jax_1_old test_bug on 0.5.0"
    )
    assert "\x1b" not in finished.stdout + finished.stderr
    assert by(project.results(), "scenario")["test_bug"]["attempts"] == 2


@pytest.mark.parametrize(("known", "fails_on"), [(False, 1), (True, 2)])
def test_news_that_a_second_run_denies_is_unstable(project, tmp_path, known, fails_on):
    code = f"""
        def test_bug():
            with open({str(tmp_path / "runs")!r}, "a") as file:
                file.write("x")
                assert file.tell() != {fails_on}
    """
    rule = '\nknown_failures = [{ raises = "AssertionError" }]' if known else ""
    project.case("x_1", {"test_bug": BUG + rule}, code)
    (result,) = project.run_here(code=0)
    assert result["status"] == ("reproduced" if known else "failed")
    assert (result["news"], result["unstable"], result["failures"]) == (None, True, 1)


def test_repeat_masking_requires_and_typos(project, tmp_path):
    scenarios = {
        "test_flaky": BUG
        + '\ncontrols = []\nrepeat = 9\nknown_failures = [{ raises = "KeyError" }]',
        "test_steady": BUG + "\nrepeat = 3",
        "test_masked": BUG,
        "test_control": CONTROL + '\nknown_failures = [{ raises = "OSError" }]',
        "test_later": BUG + '\nrequires = "pytst>=1"',
    }
    code = f"""
        def test_flaky():
            with open({str(tmp_path / "runs")!r}, "a") as file:
                file.write("x")
                if file.tell() in (2, 4):
                    raise KeyError if file.tell() == 4 else ValueError
        def test_steady(): pass
        def test_masked(): raise OSError
        def test_control(): raise OSError
        def test_later(): pass
    """
    project.case("x_1", scenarios, code)
    finished = project.jaxbugs("run", "--use-env", sys.executable, code=0)
    seen = {r["scenario"]: (r["status"], r["attempts"], r["failures"]) for r in project.results()}
    assert seen == {
        "test_flaky": ("reproduced", 4, 2),
        "test_steady": ("passed", 3, 0),
        "test_masked": ("masked", 1, 1),
        "test_control": ("reproduced", 1, 1),
        "test_later": ("skipped", 0, 0),
    }
    assert "likely a typo for 'pytest'" in finished.stdout
    assert not project.index.requests


def test_a_scenario_is_isolated_from_the_caller(project):
    code = """
        import os, sys
        def test_a():
            leaked = {"JAX_ENABLE_X64", "XLA_FLAGS", "EQX_ON_ERROR", "PYTHONPATH", "MY_TOKEN"}
            assert not leaked & set(os.environ)
            assert os.environ["OWN"] == "1" and os.environ["JAX_PLATFORMS"] == "cpu"
            assert os.listdir() == [] and sys.stdin.read() == ""
            assert not any(name.startswith("harness") for name in sys.modules)
            open("litter", "w").close()
        def test_b():
            assert "OWN" not in os.environ and os.listdir() == []
    """
    project.case("x_1", {"test_a": BUG + '\nenv = { OWN = "1" }', "test_b": BUG}, code)
    env = dict.fromkeys(["JAX_ENABLE_X64", "XLA_FLAGS", "EQX_ON_ERROR", "MY_TOKEN"], "1")
    assert {r["status"] for r in project.run_here(env=env, input="typed", code=0)} == {"passed"}


def test_a_plain_script_takes_the_rest_from_flags(project):
    script = """
        import os, sys, lib
        if __name__ == "__main__" and "A" in os.environ:
            {}["é"]
        sys.exit(0)
    """
    project.write("my scripts/bug é.py", script)
    run = ("my scripts/bug é.py", "--jax", "0.6.0")
    (result,) = project.run(*run, code=0)
    assert (result["scenario"], result["status"], result["packages"]["lib"]) == (
        "main",
        "passed",
        "2.0",
    )
    assert project.run(*run, "--env", "A=1", code=0)[0]["status"] == "failed"
    (result,) = project.run(*run, "--env", "A=1", "--raises", "KeyError", "--match", "é", code=0)
    assert (result["status"], result["news"]) == ("reproduced", None)


def test_an_existing_environment_that_lacks_a_dependency_skips(project):
    project.case("x_1", {"test_a": CONTROL}, "import lib\ndef test_a(): pass", dependencies=["lib"])
    (result,) = project.run_here(code=3)
    assert (result["status"], result["detail"]) == (
        "skipped",
        "needs lib, which this environment lacks",
    )


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["jax_1_odl"], "did you mean 'jax_1_old'?"),
        (["jax"], "fits several cases"),
        (["--jax", "0.6.1"], "--jax: jax has no release 0.6.1; did you mean '0.6.0'?"),
        (["--jax", "lates"], "did you mean 'latest'?"),
        (["--jax", "0.7.0..0.5.0"], "older release first"),
        (["--backend", "gpus"], "did you mean 'gpu'?"),
        (["--profile", "defalt"], "did you mean 'default'?"),
        (["--matrix", "bad.yaml"], "bad.yaml:3: jax has no release 0.5.9"),
        (["--use-env", "nowhere"], "is no interpreter"),
        (["--with", "./nowhere"], "is no path, git URL, wheel or requirement"),
        (["--out", "matrix.yaml/x"], "--out"),
        (["--env", "A"], "NAME=VALUE"),
    ],
)
def test_bad_input_gets_one_sentence_before_anything_is_installed(project, arguments, told):
    for id in ("jax_1_old", "jax_2_older"):
        project.case(id, {"test_bug": KNOWN, "test_control": CONTROL}, OLD_BUG)
    project.write("bad.yaml", "jax:\n- 0.5.0\n- 0.5.9")
    finished = project.jaxbugs("run", *arguments, code=2)
    assert told in finished.stderr
    assert len(finished.stderr.splitlines()) == 1
    assert not any(".whl" in path for path in project.index.requests)


def test_list_takes_ids_parts_and_globs(project):
    for id in ("jax_1_a", "jax_12_b", "lib_3_c"):
        project.case(id, {"test_a": BUG}, "def test_a(): pass")

    def listed(*patterns):
        cases = json.loads(project.jaxbugs("list", "--json", *patterns, code=0).stdout)["cases"]
        return [case["id"] for case in cases]

    assert listed("jax_1", "3_c", "cases/jax_1_a.py") == ["jax_1_a", "lib_3_c"]
    assert listed("jax_*") == ["jax_12_b", "jax_1_a"]


def test_a_terminal_shows_what_is_running(project):
    project.case("x_1", {"test_slow": BUG}, "import time\ndef test_slow(): time.sleep(1)")
    screen, terminal = pty.openpty()
    project.jaxbugs(
        "run", "--use-env", sys.executable, stderr=terminal, env={"TERM": "xterm"}, code=0
    )
    shown = os.read(screen, 1 << 16).decode(errors="replace")
    os.close(screen)
    os.close(terminal)
    assert "x_1 test_slow on env" in shown
    assert "0/1" in shown


def test_reports_carry_no_home_folder_name_or_secret(project, tmp_path):
    home = tmp_path / "marguerite"
    code = f"""
        def test_a():
            raise ValueError("{home}/x marguerite s3cr3t-t0ken https://me:hunter22@host/ stays")
    """
    project.case("x_1", {"test_a": BUG}, code)
    project.run_here(env={"HOME": str(home), "LOGNAME": "marguerite", "A_TOKEN": "s3cr3t-t0ken"})
    written = "".join(path.read_text() for path in (project.folder / "reports").iterdir())
    assert "stays" in written
    assert not [word for word in ("marguerite", "s3cr3t", "hunter22") if word in written]


def test_pytest_runs_cases_with_known_failures_as_strict_xfails(project):
    known = BUG + '\nknown_failures = [{ raises = "KeyError" }]'
    scenarios = dict.fromkeys(["test_known", "test_fixed", "test_changed"], known)
    code = """
        import os, sys
        assert "pytest" not in sys.modules
        def test_known(): raise KeyError
        def test_fixed(): pass
        def test_changed(): os.abort()
        def test_control(): pass
    """
    project.case("x_1", scenarios | {"test_control": CONTROL}, code)
    command = [sys.executable, "-m", "pytest", "-p", "harness.pytest_plugin", "-v", "cases/x_1.py"]
    env = project.env | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    printed = subprocess.run(
        command, cwd=project.folder, env=env, capture_output=True, text=True
    ).stdout
    for line in (
        "test_known XFAIL",
        "test_fixed FAILED",
        "test_changed FAILED",
        "test_control PASSED",
    ):
        assert line in printed
    assert "XPASS(strict)" in printed
