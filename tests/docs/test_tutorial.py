"""Follows docs/tutorial.md: saves its files, runs its commands, and looks for the lines shown.

The `sh` block, which clones and installs, is left out: the tests' own `jaxbugs` stands in for it.
"""

import os
import re
import subprocess
import sysconfig

import pytest

from harness.basics.settings import cache_folder
from harness.environments.uv import wheel_cache

from support.paths import REPOSITORY

TUTORIAL = (REPOSITORY / "docs" / "tutorial.md").read_text(encoding="utf-8")
STEP = re.compile(
    r"Save this as `(?P<file>[^`]+)`:\n\n```python\n(?P<code>.*?)```"
    r"|```console\n\$ (?P<command>[^\n]+)\n(?P<shown>.*?)```",
    re.DOTALL,
)


def lines_of(text):
    """Without blank lines and `...`, and with spacing that depends on no terminal's width."""
    lines = (" ".join(line.replace("─", " ").split()) for line in text.splitlines())
    return [line for line in lines if line not in ("", "...")]


def test_every_block_but_the_installation_is_a_step():
    languages = re.findall(r"^```(\w+)", TUTORIAL, re.MULTILINE)
    assert languages[0] == "sh"
    assert len(languages[1:]) == len(STEP.findall(TUTORIAL))


@pytest.mark.real_jax
def test_the_commands_print_what_is_shown(tmp_path, tmp_path_factory):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    # A newcomer has no cached results. The wheels may come from earlier runs.
    wheels = os.environ.get("UV_CACHE_DIR") or str(wheel_cache(cache_folder()))
    cache = {"JAXBUGS_CACHE": str(tmp_path_factory.mktemp("cache")), "UV_CACHE_DIR": wheels}
    for step in STEP.finditer(TUTORIAL):
        if step["file"]:
            (tmp_path / step["file"]).write_text(step["code"])
            continue
        done = subprocess.run(
            step["command"],
            shell=True,
            cwd=tmp_path,
            env=os.environ | cache | {"PATH": path, "COLUMNS": "100"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        transcript = f"$ {step['command']}\n{done.stderr}{done.stdout}"
        assert done.returncode == 0, transcript
        # Each search goes on from the last one's place, so the order counts too.
        printed = iter(lines_of(done.stdout))
        for line in lines_of(step["shown"]):
            assert line in printed, f"the tutorial shows {line!r}, but:\n{transcript}"
