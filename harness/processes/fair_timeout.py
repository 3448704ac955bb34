"""Keeps a busy or paused machine from passing for a hang, or for a slowdown."""

import contextlib
import os
import time
from collections.abc import Collection
from pathlib import Path

import psutil

# A longer gap between two looks means that the harness itself was stopped, or the machine asleep.
LONGEST_GAP = 2.0
# Past this many times its timeout, a process that still has not had its time is given up.
LONGEST_WAIT = 30


class FairTimeout:
    """Time counts in full while a process waits of its own accord. While it wants a processor,
    only what it was given counts, and while it is stopped, nothing does."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        # Looking at every thread costs a millisecond, so it is done about 40 times in all.
        self._interval = min(timeout / 40, 1.0)
        self._looked_at = time.monotonic()
        self._had = self._waited = 0.0
        self._used: dict[int, float] = {}

    @property
    def had_its_time(self) -> bool:
        return self._had > self._timeout

    @property
    def is_exhausted(self) -> bool:
        return self._waited > max(self._timeout * LONGEST_WAIT, 60)

    def look(self, processes: Collection[psutil.Process]) -> None:
        """Counts the time since the last look, by what the processes did in it."""
        now = time.monotonic()
        if now - self._looked_at < self._interval:
            return
        span, self._looked_at = min(now - self._looked_at, LONGEST_GAP), now
        used, states = 0.0, set()
        for process in processes:
            with contextlib.suppress(psutil.Error):
                total = sum(process.cpu_times()[:2])
                used += total - self._used.get(process.pid, 0.0)
                self._used[process.pid] = total
                states |= _states(process)
        is_held_back = span == LONGEST_GAP or states & {"R", "T"}
        self._had += min(used, span) if is_held_back else span
        self._waited += span


def _states(process: psutil.Process) -> set[str]:
    """Of its threads, as /proc spells them: R wants a processor, and T is stopped."""
    states = set()
    for file in Path(f"/proc/{process.pid}/task").glob("*/stat"):
        with contextlib.suppress(OSError):
            states.add(file.read_text().rpartition(") ")[2][:1])
    # Without /proc, time counts in full: on macOS psutil calls a sleeping process "running" too.
    return states or {"T" if process.status() == psutil.STATUS_STOPPED else "S"}


class LoadMeter:
    """Measures the machine's work since it was made, less that of this process's family."""

    def __init__(self) -> None:
        self._started, self._before = time.monotonic(), _seconds_of_others()

    @property
    def was_busy(self) -> bool:
        cores_in_use = (_seconds_of_others() - self._before) / (time.monotonic() - self._started)
        return cores_in_use > (os.cpu_count() or 1) / 4


def _seconds_of_others() -> float:
    machine = psutil.cpu_times()
    busy: float = sum(getattr(machine, part, 0.0) for part in ("user", "nice", "system", "steal"))
    return busy - sum(os.times()[:4])
