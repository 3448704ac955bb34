"""What a user sees while a run goes on."""

import contextlib
import os
import pty
import sys

SLOW = "import time\ntime.sleep(1)\n"
HERE = ("--use-env", sys.executable, "--backend", "cpu")


def test_a_terminal_gets_a_bar_with_what_runs_and_no_early_estimate(project):
    script = project.write("slow.py", SLOW)
    screen, terminal = pty.openpty()
    shown = b""
    with project.start("run", script, *HERE, stderr=terminal, env={"TERM": "xterm"}):
        os.close(terminal)
        with contextlib.suppress(OSError):
            while data := os.read(screen, 4096):
                shown += data
    os.close(screen)
    assert "0/1" in shown.decode() and "left" not in shown.decode()
    assert "slow main on env" in shown.decode()


def test_a_log_gets_plain_lines(project):
    shown = project.jaxbugs("run", project.write("slow.py", SLOW), *HERE, code=0).stderr
    assert "passed: slow main on env" in shown
    assert "\x1b" not in shown
