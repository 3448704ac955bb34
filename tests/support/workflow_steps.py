"""Runs a `run:` step of a workflow or an action as GitHub's runner does."""

import subprocess

from support.project import UNMEASURED


def run_step(steps, name, folder, env, code=0):
    [script] = [step["run"] for step in steps if step.get("name") == name]
    # The flags that GitHub gives `shell: bash`.
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    # Other tests measure the commands, and each of these would pay for starting coverage.
    env = env | UNMEASURED
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout
