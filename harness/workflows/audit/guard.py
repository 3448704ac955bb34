"""The guard against a false all-clear: it looks at the text, whatever a reader made of it."""

import re
from collections.abc import Collection, Iterator, Sequence

from harness.workflows.audit.notes import Unread, Why
from harness.workflows.audit.sources import Source


def mentioned(packages: Collection[str], sources: Sequence[Source]) -> Iterator[Unread]:
    """The first mention of each package, be it in a comment, a link or a longer name."""
    texts = [(source, *each) for source in sources for each in source.texts.items()]
    lowered = [(source, path, text.lower()) for source, path, text in texts]
    for package in sorted(packages):
        word = (
            "jax(?:lib)?" if package == "jax" else "[-_.]".join(map(re.escape, package.split("-")))
        )
        for source, path, text in lowered:
            if (start := _find(word, text)) is not None:
                why = Why.OWN if package in source.own_names else Why.MENTIONED
                yield Unread(package, why, file=path, line=text.count("\n", 0, start) + 1)
                break


def _find(word: str, text: str) -> int | None:
    # A pattern that starts with a look-behind is many times slower on a large lock.
    for found in re.finditer(rf"{word}(?![a-z])", text):
        if not text[found.start() - 1 : found.start()].isalpha():
            return found.start()
    return None
