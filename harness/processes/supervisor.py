"""Runs child processes within limits on time, memory and output, and leaves none behind."""

import contextlib
import itertools
import os
import selectors
import signal
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from harness.basics.errors import Interrupted
from harness.processes import watchdog
from harness.processes.confinement import PROGRAM
from harness.processes.fair_timeout import FairTimeout

KEPT_BYTES = 64 * 1024
TICK = 0.05
Limit = Literal["time", "memory", "load"]


@dataclass(frozen=True)
class Finished:
    returncode: int
    stdout: str
    stderr: str
    duration: float
    exceeded: Limit | None = None

    @property
    def ok(self) -> bool:
        return self.returncode == 0


class _Capture:
    """The start and the end of a stream, however long it is."""

    def __init__(self, kept: int) -> None:
        self.kept = kept
        self.head = self.tail = b""
        self.dropped = False

    def add(self, data: bytes) -> None:
        room = self.kept - len(self.head)
        self.head += data[:room]
        self.tail += data[room:]
        if len(self.tail) > self.kept:
            self.tail, self.dropped = self.tail[-self.kept :], True

    def text(self) -> str:
        gap = b"\n[...]\n" if self.dropped else b""
        return (self.head + gap + self.tail).decode(errors="replace")


class Supervisor:
    """Owns every child process of one command, and their scratch folder."""

    def __init__(self, scratch_parent: Path, confines: bool = False) -> None:
        # Whether the code of cases runs under bubblewrap.
        self.confines = confines
        self.stop = threading.Event()
        scratch_parent.mkdir(parents=True, exist_ok=True)
        self.scratch = Path(tempfile.mkdtemp(dir=scratch_parent))
        self._token = uuid.uuid4().hex
        self._numbers = itertools.count()
        self._watchdog = subprocess.Popen(
            [sys.executable, "-P", watchdog.__file__, self._token, str(self.scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def close(self) -> None:
        self.stop.set()
        self._watchdog.communicate()

    @contextlib.contextmanager
    def stopping_gently(self) -> Iterator[None]:
        """Inside, Ctrl-C and SIGTERM set `stop`, so that finished work can be handed over."""
        numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        # nohup ignores SIGHUP on purpose.
        caught = [n for n in numbers if n != signal.SIGHUP or signal.getsignal(n) != signal.SIG_IGN]
        before = {number: signal.signal(number, lambda *_: self.stop.set()) for number in caught}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(dir=self.scratch, ignore_cleanup_errors=True)

    def run(
        self,
        command: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        timeout: float = 3600,
        memory_cap: int | None = None,
        timeout_signal: signal.Signals | None = None,
        kept_bytes: int = KEPT_BYTES,
    ) -> Finished:
        """Runs a command to its end or a limit. `timeout_signal` precedes a kill for time."""
        if self.stop.is_set():
            raise Interrupted
        marker = f"{self._token}:{next(self._numbers)}:"
        older = frozenset(psutil.pids())
        started = time.monotonic()
        with subprocess.Popen(
            command,
            env={**(os.environ if env is None else env), watchdog.MARKER: marker},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            child = _Child(process, kept_bytes)
            try:
                exceeded = child.wait(FairTimeout(timeout), memory_cap, self.stop)
                duration = time.monotonic() - started
                if exceeded == "time" and timeout_signal:
                    child.tell(timeout_signal)
                    time.sleep(0.2)
            finally:
                child.kill()
                watchdog.kill_marked(marker, spared=older)
                child.drain()
        stdout, stderr = (capture.text() for capture in child.captures)
        return Finished(process.returncode, stdout, stderr, duration, exceeded)


class _Child:
    def __init__(self, process: subprocess.Popen[bytes], kept_bytes: int) -> None:
        assert process.stdout and process.stderr
        self.process = process
        self.root = psutil.Process(process.pid)
        self.descendants: set[psutil.Process] = set()
        self.captures = (_Capture(kept_bytes), _Capture(kept_bytes))
        self.pipes = selectors.DefaultSelector()
        self.pipes.register(process.stdout, selectors.EVENT_READ, self.captures[0])
        self.pipes.register(process.stderr, selectors.EVENT_READ, self.captures[1])

    def wait(
        self, timeout: FairTimeout, memory_cap: int | None, stop: threading.Event
    ) -> Limit | None:
        next_check, checks = time.monotonic() + TICK, 0
        while self.process.poll() is None:
            if self.pipes.get_map():
                self._read(TICK)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self.process.wait(TICK)
            now = time.monotonic()
            if now < next_check or self.process.poll() is not None:
                continue
            next_check, checks = now + 2 * TICK, checks + 1
            if stop.is_set():
                raise Interrupted
            timeout.look([self.root, *self.descendants])
            if timeout.had_its_time:
                return "time"
            if timeout.is_exhausted:
                return "load"
            # Listing descendants reads the whole process table, so do it less often.
            if checks % 10 == 5:
                self._find_descendants()
            if memory_cap and self._resident_bytes() > memory_cap:
                return "memory"
        return None

    def tell(self, number: signal.Signals) -> None:
        """Signals the program itself, and not bubblewrap around it, which would die of that."""
        with contextlib.suppress(psutil.Error):
            family = (self.root, *self.root.children(recursive=True))
            next((p for p in family if p.name() != PROGRAM), self.root).send_signal(number)

    def kill(self) -> None:
        if self.process.poll() is None:
            self._find_descendants()
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGKILL)
        for descendant in self.descendants:
            with contextlib.suppress(psutil.Error):
                descendant.kill()

    def drain(self) -> None:
        deadline = time.monotonic() + 1
        while self.pipes.get_map() and time.monotonic() < deadline:
            self._read(TICK)
        self.pipes.close()

    def _read(self, timeout: float) -> None:
        for key, _ in self.pipes.select(timeout):
            if data := os.read(key.fd, 1 << 16):
                key.data.add(data)
            else:
                self.pipes.unregister(key.fileobj)

    def _find_descendants(self) -> None:
        with contextlib.suppress(psutil.Error):
            alive = {known for known in self.descendants if known.is_running()}
            self.descendants = alive | set(self.root.children(recursive=True))

    def _resident_bytes(self) -> int:
        # Resident memory, since XLA reserves far more address space than it uses.
        total = 0
        for member in (self.root, *self.descendants):
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total
