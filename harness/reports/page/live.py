"""Keeps index.html up to date while a run goes on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from harness.basics.errors import HarnessError, InputError
from harness.basics.files import write_atomically
from harness.reports.page.html import render_page
from harness.results.model import Run

# A run that ends sooner never shows an unfinished page.
PAUSE_SECONDS = 5.0
# Of a long run, the most of one core that goes into the page.
SHARE_OF_A_CORE = 0.02


@contextmanager
def live_page(path: Path, so_far: Callable[[], Run], written: Callable[[], None]) -> Iterator[None]:
    """The other reports wait for the end, so that no program takes a part for the whole."""
    ended = threading.Event()

    def keep_writing() -> None:
        pause, opened = PAUSE_SECONDS, time.monotonic()
        while not ended.wait(pause):
            started = time.thread_time()
            # The last write of the run says what is wrong with the folder.
            with suppress(OSError, HarnessError, InputError):
                write_atomically(path, render_page(so_far(), in_progress=True))
                written()
            frugal = (time.thread_time() - started) / SHARE_OF_A_CORE
            # At the start, somebody is watching.
            pause = max(PAUSE_SECONDS, min(frugal, (time.monotonic() - opened) / 3))

    writer = threading.Thread(target=keep_writing, daemon=True)
    writer.start()
    try:
        yield
    finally:
        ended.set()
        writer.join()
