"""Matches a user's regular expression within a time limit."""

import re
from functools import lru_cache

from harness.basics.errors import HarnessError

SECONDS = 1
_PLAIN_WORDS = re.compile(r"(?:[^][\\.^$*+?{}|()\n]|\\[^\w\n])*")
_ATOM = r"(?:\\.|\[[^]]*\]|[^][\\()|])"
_REPEATED_REPEAT = re.compile(rf"\((?:\?:)?{_ATOM}[+*](?:{_ATOM}[?*])*\)[+*]")


class SlowPattern(HarnessError):
    def __init__(self, pattern: str) -> None:
        super().__init__(
            f"the pattern '{pattern[:200]}' is too slow to match; "
            "write it without a repeat inside or beside another"
        )


@lru_cache(maxsize=256)
def is_found(pattern: str, text: str) -> bool:
    """Whether the pattern matches anywhere in the text. Raises SlowPattern."""
    parts = pattern.split(".*")
    if all(map(_PLAIN_WORDS.fullmatch, parts)):
        # The signatures that we write have this form. Backtracking would take hours on some.
        words = [re.sub(r"\\(.)", r"\1", part) for part in parts]
        return any(_has_in_order(line, words) for line in text.split("\n"))
    # It takes a while to import, and most runs never come here.
    import regex

    try:
        return bool(regex.search(pattern, text, timeout=SECONDS, concurrent=True))
    except (TimeoutError, regex.error):
        raise SlowPattern(pattern) from None


def last_group(pattern: str, text: str) -> str:
    """The first group of the last match; empty if there is none. Raises SlowPattern."""
    import regex

    try:
        found = list(regex.finditer(pattern, text, regex.MULTILINE, timeout=SECONDS))
    except (TimeoutError, regex.error):
        raise SlowPattern(pattern) from None
    return (found[-1][1] or "") if found else ""


def is_explosive(pattern: str) -> bool:
    """Whether it is like `(a+)+`, on which Python's `re` and a browser hang without a match."""
    return bool(_REPEATED_REPEAT.search(pattern[:2000]))


def _has_in_order(line: str, words: list[str]) -> bool:
    position = 0
    for word in words:
        position = line.find(word, position)
        if position < 0:
            return False
        position += len(word)
    return True
