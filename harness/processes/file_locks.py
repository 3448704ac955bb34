"""File locks that let several commands share one cache. A lock dies with its process."""

import fcntl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from harness.basics.errors import Interrupted


@contextmanager
def exclusive(path: Path, stop: threading.Event) -> Iterator[None]:
    """Waits for a lock that one alone can hold. Raises Interrupted once `stop` is set."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    while True:
        try:
            lock.acquire(timeout=0.2)
            break
        except Timeout:
            if stop.is_set():
                raise Interrupted from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def in_use(path: Path) -> Iterator[None]:
    """A lock that any number can hold at once. The file's time says when it was last taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    with path.open() as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield


@contextmanager
def if_unused(path: Path) -> Iterator[bool]:
    """Whether nobody holds `in_use`; if so, nobody can until the block ends."""
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            unused = False
        else:
            unused = True
        yield unused


@contextmanager
def once_unused(path: Path, stop: threading.Event) -> Iterator[None]:
    """Waits until nobody holds `in_use`. Raises Interrupted once `stop` is set."""
    path.parent.mkdir(parents=True, exist_ok=True)
    while True:
        with if_unused(path) as unused:
            if unused:
                yield
                return
        if stop.wait(0.05):
            raise Interrupted
