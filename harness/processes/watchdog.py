"""Ends the processes that a harness started, even when the harness itself was killed.

Every child carries a marker variable, which its own children inherit. Run as a script, this waits
until the harness's end of its stdin closes, then ends all that is marked and removes the scratch
folder.
"""

import contextlib
import os
import shutil
import signal
import sys

import psutil

MARKER = "JAXBUGS_PROCESS"


def kill_marked(prefix: str, spared: frozenset[int] = frozenset()) -> None:
    """Kills each process whose marker starts with the prefix, and the group that it leads."""
    # A marked process may fork while we look, so look until none is left.
    for _ in range(20):
        marked = [pid for pid in psutil.pids() if pid not in spared and _is_marked(pid, prefix)]
        if not marked:
            return
        for pid in marked:
            with contextlib.suppress(OSError):
                # Its group may hold children that dropped the marker. Ours is never among them.
                if os.getpgid(pid) == pid:
                    os.killpg(pid, signal.SIGKILL)
                os.kill(pid, signal.SIGKILL)


def _is_marked(pid: int, prefix: str) -> bool:
    try:
        return psutil.Process(pid).environ().get(MARKER, "").startswith(prefix)
    # On macOS, psutil 7.2 raises SystemError for a process that it may not read.
    except (psutil.Error, OSError, SystemError):
        return False


if __name__ == "__main__":
    sys.stdin.read()
    kill_marked(sys.argv[1])
    shutil.rmtree(sys.argv[2], ignore_errors=True)
