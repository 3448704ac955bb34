"""The gate's action: its form, and how its inputs reach the command."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.paths import REPOSITORY
from support.project import commit_all, git
from support.workflow_steps import run_step

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())


@pytest.mark.needs("actionlint")
def test_actionlint_accepts_the_steps(tmp_path: Path) -> None:
    # actionlint reads only workflows, so the steps become one with the same inputs.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = tmp_path / "gate.yml"
    workflow.write_text(
        yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )
    done = subprocess.run(["actionlint", workflow], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_each_line_of_an_input_is_one_word_and_stays_text(tmp_path: Path) -> None:
    program = tmp_path / "jaxbugs" / "bin" / "jaxbugs"
    program.parent.mkdir(parents=True)
    program.write_text("#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
    program.chmod(0o755)
    env = dict(os.environ, RUNNER_TEMP=str(tmp_path), PROJECT=".", BASE="", JAX="latest")
    env |= {"GITHUB_OUTPUT": os.devnull, "GITHUB_STEP_SUMMARY": os.devnull}

    def words(cases: str, packages: str) -> list[str]:
        given = env | {"CASES": cases, "PACKAGES": packages}
        printed = run_step(ACTION["runs"]["steps"], "Run the gate", tmp_path, given).splitlines()
        return list(printed[printed.index("latest") + 1 :])

    assert words("", "") == []
    assert words("*\r\n\n  my case.py \n--help\n$(echo a)", "optax >= 0.2; os_name=='posix'\n") == [
        "--with=optax >= 0.2; os_name=='posix'",
        "*",
        "my case.py",
        "./--help",
        "$(echo a)",
    ]


@pytest.mark.parametrize(("code", "verdict"), [(1, "regressed"), (3, "inconclusive")])
def test_a_failed_gate_fails_the_step_with_its_verdict(
    tmp_path: Path, code: int, verdict: str
) -> None:
    program = tmp_path / "jaxbugs/bin/jaxbugs"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\necho The answer; exit {code}\n")
    program.chmod(0o755)
    env = dict(os.environ, RUNNER_TEMP=str(tmp_path), PROJECT=".")
    env |= {"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary"}
    run_step(ACTION["runs"]["steps"], "Run the gate", tmp_path, env, code)
    assert (tmp_path / "output").read_text() == f"verdict={verdict}\n"
    assert (tmp_path / "summary").read_text() == "The answer\n"


@pytest.fixture(scope="module")
def origin(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """`merge` joins `change` to a `main` that has moved on from `stale`."""
    folder = tmp_path_factory.mktemp("origin")
    commit_all(folder, "The first")
    git(folder, "branch", "stale", commit_all(folder, "The second"))
    commit_all(folder, "The third")
    git(folder, "switch", "--create", "change", "stale")
    commit_all(folder, "The change")
    git(folder, "switch", "--create", "merge", "main")
    git(folder, "merge", "change", "--message", "Merge\n\nparent of nothing")
    return folder


def fetch_base(origin: Path, clone: Path, base: str) -> str:
    output = clone.with_name("output")
    env = dict(os.environ, PROJECT=clone.name, GITHUB_OUTPUT=str(output), BASE=base)
    env["EVENT_BASE"], env["EVENT_HEAD"] = git(origin, "rev-parse", "stale", "change").split()
    run_step(ACTION["runs"]["steps"], "Fetch the base", clone.parent, env)
    return output.read_text().strip().removeprefix("base=")


@pytest.mark.parametrize("depth", [[], ["--depth=1"], ["--depth=3"]], ids=str)
@pytest.mark.parametrize(
    ("checked_out", "base", "found"),
    [("merge", None, "main"), ("change", None, "stale"), ("merge", "main", "main")],
)
def test_the_base_is_fetched_and_the_checkout_keeps_its_history(
    origin: Path, tmp_path: Path, depth: list[str], checked_out: str, base: str | None, found: str
) -> None:
    clone = tmp_path / "clone"
    git(tmp_path, "clone", *depth, "--branch", checked_out, origin.as_uri(), clone)
    history = git(clone, "rev-list", "HEAD")
    commit = fetch_base(origin, clone, base or git(origin, "rev-parse", "stale"))
    assert git(clone, "rev-parse", f"{commit}^{{commit}}") == git(origin, "rev-parse", found)
    assert git(clone, "rev-list", "HEAD") == history
    assert depth or git(clone, "rev-parse", "--is-shallow-repository") == "false"


@pytest.mark.parametrize("base", ["", "no-such-branch"])
def test_no_base_and_a_wrong_one_are_left_to_the_gate(
    origin: Path, tmp_path: Path, base: str
) -> None:
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "clone")
    assert fetch_base(origin, tmp_path / "clone", base) == base


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs LD_LIBRARY_PATH")
def test_a_python_outside_the_usual_place_finds_its_library(tmp_path: Path) -> None:
    # Like that of setup-python in a container, it starts only if told of its lib/ folder.
    python, pip = tmp_path / "tools/bin/python", tmp_path / "jaxbugs/bin/pip"
    for program in (python, pip):
        program.parent.mkdir(parents=True)
        program.write_text(f'#!/bin/sh\n[ "$LD_LIBRARY_PATH" = "{tmp_path}/tools/lib:/theirs" ]\n')
        program.chmod(0o755)
    env = dict(os.environ, PYTHON=str(python), RUNNER_TEMP=str(tmp_path), LD_LIBRARY_PATH="/theirs")
    env |= {"GITHUB_OUTPUT": "output", "GITHUB_ACTION_PATH": "."}
    run_step(ACTION["runs"]["steps"], "Install jaxbugs", tmp_path, env)
    assert f"libraries={tmp_path}/tools/lib:/theirs\n" in (tmp_path / "output").read_text()
