"""Has uv turn requirements into pins, unless the last answer must still hold."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.errors import HarnessError, Unavailable
from harness.basics.files import digest
from harness.corpus.requirements import name_of, versions_of
from harness.environments.uv import Uv

# Only each package's newest release is watched, so a backport or a yank below it waits this long.
LONGEST_REUSE = 20 * 3600


@dataclass(frozen=True)
class _Resolved:
    pins: tuple[str, ...]
    # The newest release of each package at that time.
    newest: dict[str, str]
    time: float


class ResolutionCache:
    def __init__(self, uv: Uv, shelf: Shelf, fresh: bool) -> None:
        self._uv = uv
        self._shelf = shelf
        self._fresh = fresh
        self._lock = threading.Lock()
        # By Python and options, what the index has said in this command.
        self._newest: dict[str, dict[str, str]] = {}

    def compile(
        self,
        requirements: Sequence[str],
        python: Path,
        options: Sequence[str],
        preferences: Sequence[str],
        *,
        has_ended: bool,
        fresh: bool = False,
    ) -> tuple[str, ...]:
        """Exact pins, as `Uv.compile`. `has_ended`: a cutoff keeps new releases from the answer."""
        key = digest("compiled", requirements, python, options, preferences, self._uv.fingerprint)
        # A link other than a commit or a file of ours can change under its name.
        can_keep = not any(" @ http" in requirement for requirement in requirements)
        stored = self._shelf.get(key, _Resolved) if can_keep and not fresh else None
        if stored and (has_ended or self._still_holds(stored, python, options)):
            return stored.pins
        pins = self._uv.compile(requirements, python, options, preferences)
        # What stayed as it was preferred would stay so whatever is released.
        free = [name_of(pin) for pin in pins if pin not in preferences and " @ " not in pin]
        newest = self._newest_of([] if has_ended else free, python, options)
        if can_keep and newest is not None:
            self._shelf.put(key, _Resolved(pins, newest, time.time()))
        return pins

    def _still_holds(self, stored: _Resolved, python: Path, options: Sequence[str]) -> bool:
        is_recent = not self._fresh and 0 <= time.time() - stored.time < LONGEST_REUSE
        return is_recent and self._newest_of(stored.newest, python, options) == stored.newest

    def _newest_of(
        self, names: Iterable[str], python: Path, options: Sequence[str]
    ) -> dict[str, str] | None:
        """One call of uv answers for every environment that the last command had."""
        key, wanted = digest("watched", python, options, self._uv.fingerprint), sorted(names)
        if not wanted:
            return {}
        with self._lock:
            is_current = key in self._newest or self._fresh
            watched = [] if is_current else self._shelf.get(key, list[str]) or []
            known = self._newest.setdefault(key, {})
            if missing := sorted({*wanted, *watched} - known.keys()):
                try:
                    known |= versions_of(self._uv.compile(missing, python, [*options, "--no-deps"]))
                except (HarnessError, Unavailable):
                    self._shelf.drop(key)
                    return None
                self._shelf.put(key, sorted(known))
            return {name: known.get(name, "") for name in wanted}
