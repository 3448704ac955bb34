"""The guard against a false all-clear: it looks at the text, whatever a reader made of it."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from harness.basics.errors import InputError
from harness.workflows.audit.notes import Unread, Why
from harness.workflows.audit.readers.formats import is_named_like_pins, without_asides
from harness.workflows.audit.sources import Source, text_of
from harness.workflows.audit.usage import their_files

MAX_FILES = 5_000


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


def mentioned_below(folder: Path, packages: Collection[str]) -> Iterator[Unread]:
    """A sign of these packages that a folder's own files of pins do not give.

    That is a subfolder's file of pins which mentions one, or code which imports one.
    """
    modules = "|".join(re.escape(package.partition("-")[0]) for package in packages)
    importing = re.compile(rf'^[ \t"]*(?:import|from) ({modules})\b', re.MULTILINE)
    paths = (path for path in their_files(folder) if _is_code(path) or is_named_like_pins(path))
    for path in islice(filter(os.path.isfile, paths), MAX_FILES):
        try:
            text = text_of(path)
        except InputError:
            continue
        if is_named_like_pins(path):
            yield from mentioned(packages, [Source(path, texts={path: without_asides(path, text)})])
        elif found := importing.search(text):
            package = min(name for name in packages if name.partition("-")[0] == found[1])
            line = text.count("\n", 0, found.start()) + 1
            yield Unread(package, Why.MENTIONED, file=path, line=line)


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in (".py", ".ipynb")


def _find(word: str, text: str) -> int | None:
    # A pattern that starts with a look-behind is many times slower on a large lock.
    for found in re.finditer(rf"{word}(?![a-z])", text):
        if not text[found.start() - 1 : found.start()].isalpha():
            return found.start()
    return None
