"""The glyphs and turns of phrase that the reports share."""

import re
from collections.abc import Mapping, Sequence

from harness.verdict.status import State

GLYPHS = {
    State.REPRODUCED: "●",
    State.FAILED: "✕",
    State.ERROR: "⊘",
    State.MASKED: "◌",
    State.PARTIAL: "◐",
    State.PASSED: "✓",
    State.SKIPPED: "»",
    State.UNTESTED: "·",
}

MEANINGS = {
    State.REPRODUCED: "failed with one of the case's own signatures",
    State.FAILED: "failed in some other way",
    State.ERROR: "the environment or the harness broke",
    State.MASKED: "failed, but so did a control, so it proves nothing",
    State.PARTIAL: "some bug scenarios passed, and the others did not run",
    State.PASSED: "ran to its end",
    State.SKIPPED: "cannot run there",
    State.UNTESTED: "not part of this run",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def join(names: Sequence[str], limit: int = 12) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    if len(names) > limit:
        names = [*names[:limit], f"{len(names) - limit:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def first_line(text: str, limit: int = 200) -> str:
    line = text.strip().partition("\n")[0]
    return line if len(line) <= limit else line[: limit - 1] + "…"


def when(date: str) -> str:
    """`2026-12-25 09:00 UTC` from a stored date."""
    if date[10:11] == "T" and date.endswith("Z"):
        return f"{date[:10]} {date[11:16]} UTC"
    return date or "an unknown date"


def code(text: str, limit: int = 200) -> str:
    """Text as a code span: the one place where GitHub makes no markup, mention or link of it."""
    line = first_line(" ".join(text.split()), limit).replace("\0", "\ufffd")
    if not line:
        return ""
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def describe_moves(moves: Mapping[str, Sequence[str | None]]) -> str:
    return ", ".join(
        f"{name} {before or 'absent'} -> {after or 'absent'}"
        for name, (before, after) in moves.items()
    )
