"""Pauses coverage, for work of size that reaches no new line and that it would slow most."""

from contextlib import contextmanager

from coverage import Coverage


@contextmanager
def coverage_paused():
    measuring = Coverage.current()
    if measuring:
        measuring.stop()
    try:
        yield
    finally:
        if measuring:
            measuring.start()
