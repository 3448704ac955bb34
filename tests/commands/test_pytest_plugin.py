"""The installed pytest plugin: it runs cases, and harms no other project."""

import subprocess
import sys
from pathlib import Path

import pytest

BUG = 'role = "bug"'
WAYS = {"module": [sys.executable, "-m", "pytest"], "command": [Path(sys.prefix, "bin", "pytest")]}


def run_pytest(project, *arguments, way="module"):
    env = {name: value for name, value in project.env.items() if name != "PYTHONPATH"}
    command = [*WAYS[way], "-q", *arguments]
    done = subprocess.run(command, cwd=project.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("module", ["harness.py", "harness/__init__.py"])
def test_a_project_keeps_its_own_harness_and_can_run_cases_beside_it(project, way, module):
    project.write(module, "ours = False")
    project.write("test_mine.py", "def test_it():\n    import harness\n    assert not harness.ours")
    project.case("x_1", {"test_a": BUG}, "def test_a(): pass")
    assert "2 passed" in run_pytest(project, "-W", "error", way=way)


def test_it_may_also_be_named(project):
    project.case("x_1", {"test_a": BUG}, "def test_a(): pass")
    assert "1 passed" in run_pytest(project, "-p", "harness.pytest_plugin", "cases")


def test_under_xdist_each_scenario_runs_once(project, tmp_path):
    names = [f"test_{letter}" for letter in "abcd"]
    note = f"open({str(tmp_path / 'log')!r}, 'a').write"
    code = "".join(f"def {name}(): {note}('{name} ')\n" for name in names)
    project.case("x_1", dict.fromkeys(names, BUG), code)
    assert "4 passed" in run_pytest(project, "-n2", "cases")
    assert sorted((tmp_path / "log").read_text().split()) == names
