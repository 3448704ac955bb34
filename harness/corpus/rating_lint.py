"""What a case needs in a corpus that rates its cases. A corpus without ratings needs none."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from harness.basics.errors import InputError, suggest
from harness.basics.files import read_bytes
from harness.corpus.case import Case
from harness.corpus.loading import load_case
from harness.corpus.metadata import read_metadata
from harness.corpus.rating import Trigger, Upstream

_RATED = re.compile(rb"^# +(trigger|upstream) *=", re.MULTILINE)


def rating_problems(case: Case, corpus: Mapping[str, Path]) -> list[str]:
    """What the case's rating lacks, if it or any case beside it is rated. `corpus` is by id."""
    beside = (path for path in corpus.values() if path.parent == case.path.parent)
    if case.plain or not any(map(_is_rated, (case.path, *beside))):
        return []
    table = read_metadata(case.path, case.source)["tool"]["jaxbugs"]
    return [f"{table[key].place}: {problem}" for key, problem in _problems(case, corpus)]


def _is_rated(path: Path) -> bool:
    try:
        return bool(_RATED.search(read_bytes(path)))
    except InputError:
        return False


def _problems(case: Case, corpus: Mapping[str, Path]) -> Iterator[tuple[str, str]]:
    rating = case.rating
    for key, value, words in (
        ("trigger", rating.trigger, Trigger),
        ("upstream", rating.upstream, Upstream),
    ):
        if value is None:
            choices = ", ".join(f'"{word}"' for word in words)
            yield key, f"has no `{key}`, in a corpus that is rated; give it one of {choices}."
    is_fix_told = rating.fix or rating.fix_unnamed
    if rating.upstream and rating.upstream.has_fix and not is_fix_told:
        yield "upstream", 'names no fix; link it in `fix`, or write fix_unnamed = "not found".'
    if rating.same_as and (problem := _same_as_problem(case.id, rating.same_as, corpus)):
        yield "same_as", problem


def _same_as_problem(own: str, other: str, corpus: Mapping[str, Path]) -> str:
    if other == own:
        return "`same_as` names the case itself; take it out."
    if other not in corpus:
        return f"`same_as` names no case; {suggest(other, corpus)}"
    try:
        first = load_case(corpus[other]).rating.same_as
    except InputError:
        # That case gets its own sentence.
        return ""
    return f"{other} is itself the same as {first}; name the first case." if first else ""
