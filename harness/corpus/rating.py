"""How much a bug matters and where it stands upstream. These are labels: no run shows them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from harness.basics.errors import suggest
from harness.corpus.fields import Fields

RATING_KEYS = ("trigger", "upstream", "fix", "fix_unnamed", "same_as")
Word = TypeVar("Word", bound=StrEnum)


class Trigger(StrEnum):
    """What it takes to meet the bug. The most common comes first."""

    ORDINARY = "ordinary"
    UNUSUAL = "unusual"
    EXTREME = "extreme"


class Upstream(StrEnum):
    OPEN = "open"
    FIXED = "fixed"
    FIX_MERGED = "fix merged"
    KNOWN_LIMIT = "known limit"
    INTENDED = "intended"
    UNREPORTED = "unreported"

    @property
    def has_fix(self) -> bool:
        return self in (Upstream.FIXED, Upstream.FIX_MERGED)

    @property
    def is_defect(self) -> bool:
        return self not in (Upstream.KNOWN_LIMIT, Upstream.INTENDED)


class Unnamed(StrEnum):
    """Why a fix has no link."""

    IN_XLA = "in XLA"
    NOT_FOUND = "not found"


@dataclass(frozen=True)
class Rating:
    """The rating keys of a header. Each is None where the header lacks it."""

    trigger: Trigger | None = None
    upstream: Upstream | None = None
    fix: str | None = None
    fix_unnamed: Unnamed | None = None
    same_as: str | None = None


def read_rating(table: Fields) -> Rating:
    """Reads the rating from a [tool.jaxbugs] table. Raises InputError."""
    rating = Rating(
        trigger=_read_word(table["trigger"], Trigger),
        upstream=_read_word(table["upstream"], Upstream),
        fix=table["fix"].parsed(parse_fix_link) or None,
        fix_unnamed=_read_word(table["fix_unnamed"], Unnamed),
        same_as=table["same_as"].text().removesuffix(".py") or None,
    )
    if rating.fix and rating.fix_unnamed:
        table["fix_unnamed"].fail("`fix` names the fix; take out `fix_unnamed`.")
    return rating


def _read_word(field: Fields, words: type[Word]) -> Word | None:
    if not field.present:
        return None
    text, known = field.text().strip(), {word.lower(): word for word in words}
    if text.lower() not in known:
        field.fail(f"unknown {field.keys[-1]} {text!r}; {suggest(text, map(str, words))}")
    return known[text.lower()]


def parse_fix_link(text: str) -> str:
    """The text itself, if it is empty or a link. Raises ValueError."""
    if text and not re.fullmatch(r"https?://[^\s/]+/\S+", text):
        raise ValueError(
            f"{text!r} is not a link; give that of the commit or pull request, "
            'or write fix_unnamed = "in XLA" or "not found".'
        )
    return text
