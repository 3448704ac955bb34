"""Remembering work: once within a command, and on disk between commands."""

import contextlib
import functools
import hashlib
import json
import os
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from harness.basics.files import digest, write_atomically

T = TypeVar("T")


class Once:
    """Threads that ask for the same key share one computation, and its exception too."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._futures: dict[Hashable, Future[Any]] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        with self._lock:
            future: Future[T] = self._futures.setdefault(key, mine)
        if future is mine:
            try:
                mine.set_result(compute())
            except BaseException as error:
                mine.set_exception(error)
        return future.result()


class Shelf:
    """Typed values in a cache folder. A damaged entry is a miss, and a failed write is no loss."""

    def __init__(self, folder: Path, kind: str = "") -> None:
        """Shelves of different kinds share a folder, but no entry."""
        self.folder = folder
        self._kind = kind

    def get(self, key: str, shape: type[T]) -> T | None:
        """The value as a `shape`. One that was stored with other fields or types is a miss."""
        try:
            entry = json.loads(self._path(key).read_bytes())
            value = msgspec.convert(entry["value"], shape, dec_hook=_revived)
            # Of the converted value, so that a field that was dropped or defaulted shows.
            return value if entry["checksum"] == digest(key, _as_json(value)) else None
        except (OSError, ValueError, KeyError, TypeError, msgspec.ValidationError):
            return None

    def put(self, key: str, value: object) -> None:
        stored = _as_json(value)
        entry = {"checksum": digest(key, stored), "value": stored}
        with contextlib.suppress(OSError):
            write_atomically(self._path(key), json.dumps(entry))

    def drop(self, key: str) -> None:
        with contextlib.suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{digest(key, self._kind) if self._kind else key}.json"


@functools.cache
def code_digest(*layers: str) -> str:
    """Changes with the code of these folders of the harness, for the key of what it worked out."""
    harness = Path(__file__).resolve().parents[1]
    paths = [path for layer in layers for path in sorted((harness / layer).rglob("*.py"))]
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in paths])


def _as_json(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=os.fspath)


def _revived(kind: type, stored: object) -> object:
    """msgspec asks for the types that it does not know: a path, and `object` for any value."""
    return stored if kind is object else kind(stored)
