"""The gate's action: its form, and how its inputs reach the command."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from support.paths import REPOSITORY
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
