"""Run a program under the detector and report what the run showed, and what it did not."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .detector import Detector
from .hooks import AfterImport, UnsupportedJaxError

_LONGEST_MESSAGE = 2000


class _Session:
    def __init__(self, script: str, on_progress: Callable[[dict[str, Any]], None] | None) -> None:
        self.detector: Detector | None = None
        self.error: dict[str, str] | None = None
        self.has_finished = False
        self._script = script
        self._on_progress = on_progress
        self._jax_version: str | None = None
        self._unwatched: str | None = "the program never imported jax"

    def attach(self, jax: ModuleType) -> None:
        self._jax_version = getattr(jax, "__version__", None)
        try:
            self.detector = Detector(jax, self._script, self._report_progress)
        except (UnsupportedJaxError, AttributeError, TypeError) as problem:
            self._unwatched = f"jax {self._jax_version} cannot be watched: {problem}"
        else:
            self._unwatched = None

    def _report_progress(self) -> None:
        if self._on_progress is not None:
            self._on_progress(self.as_data())

    def as_data(self) -> dict[str, Any]:
        detector = self.detector
        return {
            "leaks": detector.findings.as_data() if detector else [],
            "jax": self._jax_version,
            "traces": detector.ledger.traces_seen if detector else 0,
            "finished": self.has_finished,
            "error": self.error,
            "unwatched": self._unwatched,
            "faults": detector.faults if detector else [],
        }


def watch(
    run: Callable[[], None],
    script: str,
    on_progress: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """Call `run`, which runs `script`, and return the leaks as JSON data.

    No leaks mean a clean program only if `finished` is true and `unwatched` and `faults` are
    empty. `on_progress` gets the data after each finding, for a program that may crash or hang.
    JAX stays hooked afterwards, so a process can watch once.
    """
    session = _Session(script, on_progress)
    if "jax" in sys.modules:
        session.attach(sys.modules["jax"])
    else:
        sys.meta_path.insert(0, AfterImport("jax", session.attach))
    session.error = _run_to_error(run)
    if session.detector is not None:
        session.detector.check_what_remains()
    session.has_finished = session.error is None
    return session.as_data()


def _run_to_error(run: Callable[[], None]) -> dict[str, str] | None:
    """Only text is kept of an exception, whose frames would hold the tracers of open traces."""
    try:
        run()
    except SystemExit as stop:
        if stop.code not in (None, 0):
            return {"type": "SystemExit", "message": str(stop.code), "traceback": ""}
    except Exception as error:
        return {
            "type": type(error).__name__,
            "message": str(error)[:_LONGEST_MESSAGE],
            "traceback": traceback.format_exc()[-_LONGEST_MESSAGE:],
        }
    return None
