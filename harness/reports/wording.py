"""The glyphs and turns of phrase that the reports share."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from harness.basics.scrubbing import scrub
from harness.verdict.status import Status


class Look(NamedTuple):
    """How every format shows a status."""

    glyph: str
    # A colour of page.css, and a style of rich for the terminal.
    hue: str
    style: str
    # The height of its bar among earlier runs, in percent.
    height: int
    # As in "passes on 0.7.2"; empty where a row's summary leaves it out.
    verb: str
    meaning: str
    # As in "test_bug was masked", where the status's own word does not fit there.
    past: str = ""


def look_of(status: Status) -> Look:
    match status:
        case Status.REPRODUCED:
            meaning = "failed with one of the case's own signatures"
            return Look("●", "orange", "red", 100, "seen", meaning)
        case Status.FAILED:
            return Look("✕", "red", "magenta", 100, "fails", "failed in some other way")
        case Status.ERROR:
            meaning = "the environment or the harness broke"
            return Look("⊘", "amber", "bold red", 65, "error", meaning, "ended in an error")
        case Status.MASKED:
            meaning = "failed, but so did a control, so it proves nothing"
            return Look("◌", "violet", "yellow", 65, "masked", meaning, "was masked")
        case Status.PARTIAL:
            meaning = "some bug scenarios passed, and the others did not run"
            return Look("◐", "link", "", 35, "passes in part", meaning)
        case Status.PASSED:
            return Look("✓", "green", "green", 35, "passes", "ran to its end")
        case Status.SKIPPED:
            return Look("»", "faint", "dim", 15, "", "cannot run there", "was skipped")
        case Status.UNTESTED:
            return Look("·", "faint", "", 15, "", "not part of this run")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join(names: Sequence[str], limit: int = 12) -> str:
    """Lists names like `a, b and c`, or `a, b and 5 more`."""
    if len(names) > limit:
        names = [*names[:limit], f"{len(names) - limit:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def first_line(text: str, limit: int = 200) -> str:
    """The start of a text. It is scrubbed before a cut, as half a secret would pass later."""
    text = text.strip()
    if "\n" in text or len(text) > limit:
        text = scrub(text).partition("\n")[0]
    return text if len(text) <= limit else text[: limit - 1] + "…"


def when(date: str) -> str:
    """A stored date as people read it, like `2026-12-25 09:00 UTC`."""
    if date[10:11] == "T" and date.endswith("Z"):
        return f"{date[:10]} {date[11:16]} UTC"
    return date or "an unknown date"


def code(text: str, limit: int = 200) -> str:
    """Text as a code span: the one place where GitHub makes no markup, mention or link of it."""
    line = first_line(" ".join(scrub(text).split()), limit).replace("\0", "\ufffd")
    if not line:
        return ""
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def describe_moves(moves: Mapping[str, Sequence[str | None]]) -> str:
    return ", ".join(
        f"{name} {before or 'absent'} -> {after or 'absent'}"
        for name, (before, after) in moves.items()
    )
