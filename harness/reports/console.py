"""Where text leaves for the terminal."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable
from typing import Any

import click

from harness.basics.scrubbing import hide_secrets


def visible(text: str) -> str:
    """Control characters and direction marks, spelled out."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(visible(hide_secrets(text)), err=err)


def say_all(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        say(line, err=err)


def say_json(answer: object) -> None:
    click.echo(json.dumps(answer, indent=2))


def printable(text: str) -> str:
    """One line without control characters, so that a case's output cannot drive the terminal."""
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
    return line.encode(errors="backslashreplace").decode()


class _Outlet(io.FileIO):
    # Why output was dropped, if it was.
    error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def make_streams_safe() -> None:
    for name in ("stdout", "stderr"):
        old = getattr(sys, name)
        if old is None:
            outlet = _Outlet(os.devnull, "w")
        elif old is getattr(sys, f"__{name}__"):
            outlet = _Outlet(old.fileno(), "w", closefd=False)
        else:
            continue
        encoding = old.encoding if old else "utf-8"
        stream = io.TextIOWrapper(
            io.BufferedWriter(outlet), encoding, "backslashreplace", line_buffering=True
        )
        setattr(sys, name, stream)


def lost_output() -> OSError | None:
    """Why stdout could not be written, unless its reader had merely left."""
    sys.stdout.flush()
    error = getattr(getattr(getattr(sys.stdout, "buffer", None), "raw", None), "error", None)
    return (
        error
        if isinstance(error, OSError) and error.errno not in (errno.EPIPE, errno.EIO)
        else None
    )
