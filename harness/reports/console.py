"""Where text leaves for the terminal, and so where it is cleaned.

A message (`say`) is for the user alone: it loses secrets, but keeps the paths that they need. An
answer (`say_answer`, `say_json`) may be pasted into an issue, so it loses their paths and name too.
Nothing that a case or a report wrote can drive the terminal through either.
"""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import click

from harness.basics.scrubbing import hide_secrets, scrub
from harness.reports.wording import look_of
from harness.verdict.status import Status


class Heading(str):
    """A line of an answer that stands out."""


class Rows(NamedTuple):
    """A table in an answer. A status in it has its colour."""

    headers: Sequence[str]
    cells: Sequence[Sequence[str]]


Part = str | Rows


def visible(text: str) -> str:
    """The text with its control characters and direction marks spelled out."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """As `visible`, and with no line break, by which a message could pose as a line of ours."""
    return visible(re.sub(r"[\n\r\t]", " ", text))


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(visible(hide_secrets(text)), err=err)


def say_all(lines: Iterable[str], *, err: bool = False) -> None:
    for line in lines:
        say(line, err=err)


def say_answer(parts: Iterable[Part], *, err: bool = False) -> None:
    """Prints each line of an answer as one line, and its tables as tables."""
    for part in parts:
        if isinstance(part, Rows):
            _print_rows(part)
        else:
            click.secho(one_line(scrub(part)), err=err, bold=isinstance(part, Heading) or None)


def say_json(answer: Mapping[str, object], *, verbatim: Collection[str] = ()) -> None:
    """Prints an answer as JSON. `verbatim` names the fields that a program needs as they are."""
    fields = {key: value if key in verbatim else scrubbed(value) for key, value in answer.items()}
    click.echo(json.dumps(fields, indent=2))


def scrubbed(value: object) -> object:
    """A value for JSON, with every text in it scrubbed."""
    if isinstance(value, Mapping):
        return {key: scrubbed(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(scrubbed, value))
    return scrub(value) if isinstance(value, str) and not isinstance(value, Enum) else value


def _print_rows(rows: Rows) -> None:
    # Slow to import, and `audit` must start quickly.
    from rich import box, console, table, text

    def cell(word: str) -> text.Text:
        style = look_of(word).style if isinstance(word, Status) else ""
        return text.Text(one_line(scrub(word)), style)

    grid = table.Table(box=box.SIMPLE_HEAD)
    for header in rows.headers:
        grid.add_column(cell(header))
    for row in rows.cells:
        grid.add_row(*map(cell, row))
    # A narrow terminal may wrap the lines, but no name is cut short.
    console.Console(width=max(console.Console().width, 200)).print(grid)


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
    """Replaces stdout and stderr by streams that cannot fail, so a closed pipe loses no report."""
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
