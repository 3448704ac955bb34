"""Finds in a log, or in some words, what the table of libraries and JAX's names can explain."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.corpus.script import distribution_of
from harness.expectations.libraries.jax_names import DefaultChange, DrawsChange, NameFate, Presence
from harness.expectations.libraries.measured import Failure, State
from harness.expectations.libraries.pairs import BrokenPair, Installed, broken_pair
from harness.expectations.libraries.table import LibraryTable, Row
from harness.expectations.search_index import frames_in, plain

JAX_PACKAGES = ("jax", "jaxlib")
# Python's words for a name that is not there, and JAX's for one that is going.
_MISSING_NAMES = (
    r"""module ['"]?(?P<module>jax[\w.]*?)['"]? has no attribute ['"]?(?P<name>\w+)""",
    r"""cannot import name ['"]?(?P<name>\w+)['"]? from ['"]?(?P<module>jax[\w.]*)""",
    r"""No module named ['"]?(?P<module>jax[\w.]*)\.(?P<name>\w+)""",
    r"""(?P<module>jax[\w.]*)\.(?P<name>\w+)`? (?:is|was|has been) (?:removed|deprecated)""",
    r"""\A\s*(?P<module>jax[\w.]*|jnp)\.(?P<name>\w+)\s*\Z""",
)
_OF_THE_CONFIG = re.compile(r"'Config' object has no attribute '(\w+)'")
_ABOUT_DRAWS = re.compile(r"\b(?:random|prng\w*|rng|seeds?|draws?|samples)\b")
_ABOUT_A_CHANGE = re.compile(r"\b(?:other|differ\w*|chang\w*|not the same|mismatch\w*|reproduc\w*)")
# A shorter error, or a shorter stack, would be found in too many logs.
MIN_ERROR = 30
MIN_FRAMES = 2


@dataclass(frozen=True)
class MissingName:
    fate: NameFate
    # The innermost frame outside JAX; empty if the log has none.
    frame: str
    # The installed package that the frame lies in; empty for the user's own code.
    package: str
    # That package's newest release, if the table has it.
    newest: Row | None


@dataclass(frozen=True)
class KnownFailure:
    """An error that the table has, in the newest release that has it and on the oldest JAX."""

    pair: BrokenPair
    oldest_release: str
    newest: Row


@dataclass(frozen=True)
class Recognised:
    failures: list[KnownFailure]
    names: list[MissingName]
    draws: list[DrawsChange]
    defaults: list[DefaultChange]

    def __bool__(self) -> bool:
        return bool(self.failures or self.names or self.draws or self.defaults)


def recognise(table: LibraryTable, text: str) -> Recognised:
    """Explains a missing name of JAX's, a library's known failure, or a changed default."""
    frames, words = frames_in(text), plain(text)
    names = table.jax_names
    is_about_draws = not frames and _ABOUT_DRAWS.search(words) and _ABOUT_A_CHANGE.search(words)
    mentioned = set(re.findall(r"\w+", words))
    return Recognised(
        failures=list(_known_failures(table, words, frames)),
        names=list(_missing_names(table, text, frames)),
        draws=names.draws_changes if is_about_draws else [],
        defaults=[each for each in names.default_changes if each.setting in mentioned],
    )


def names_missed_in(text: str) -> list[str]:
    """The names of JAX's that a text says are missing, removed or deprecated."""
    found = [match for pattern in _MISSING_NAMES for match in re.finditer(pattern, text)]
    names = [f"{each['module']}.{each['name']}".replace("jnp.", "jax.numpy.") for each in found]
    names += [f"jax.config.{name}" for name in _OF_THE_CONFIG.findall(text)]
    return list(dict.fromkeys(names))


def _missing_names(table: LibraryTable, text: str, frames: list[str]) -> Iterator[MissingName]:
    outside = [frame for frame in frames if _package_of(frame) not in JAX_PACKAGES]
    frame = next((each for each in reversed(outside) if not each.startswith("<frozen")), "")
    package = _package_of(frame)
    known = table.jax_names
    for name in names_missed_in(text):
        # The last release that lacks it or warns of it is the likeliest to be the user's.
        fates = [
            known.fate(name, each) for each in known.stored.releases if name in known.histories
        ]
        lacking = [f for f in fates if f.presence in (Presence.ABSENT, Presence.DEPRECATED)]
        if lacking:
            newest = table.rows(package)[-1:]
            yield MissingName(lacking[-1], _in_package(frame), package, next(iter(newest), None))


def _known_failures(table: LibraryTable, words: str, frames: list[str]) -> Iterator[KnownFailure]:
    in_the_log = {_package_of(frame) for frame in frames}
    for name in table.libraries:
        if frames and name not in in_the_log:
            continue
        rows = table.rows(name)
        failures = rows[0].library.failures if rows else {}
        keys = {key for key, failure in failures.items() if _fits(failure, name, words, frames)}
        places = [
            (row, jax, [part for part in row.release.parts if run.failed.get(part) not in keys])
            for row in rows
            for jax, run in row.release.runs.items()
            if keys & set(run.failed.values())
        ]
        if places:
            row, jax, other_parts = next(each for each in places if each[0] is places[-1][0])
            if pair := broken_pair(table, row, jax, Installed({}, unused_parts=other_parts)):
                yield KnownFailure(pair, places[0][0].release.version, rows[-1])


def _fits(failure: Failure, library: str, words: str, frames: list[str]) -> bool:
    if failure.state is State.DOES_NOT_INSTALL:
        return False
    message = plain(failure.error.partition(": ")[2].removesuffix("…").removesuffix("[...]"))
    has_message = len(message) >= MIN_ERROR and message in words
    if not frames:
        return has_message and failure.raised_in == library
    theirs = [each for each in map(_in_package, frames) if not each.startswith(("jax/", "<"))]
    ours = [each for each in failure.frames if not each.startswith("jax/")]
    if has_message:
        return bool(ours) and ours[-1] in theirs
    # Without its last line a log can only fit by where it ends.
    has_an_error = re.search(r"(?:error|exception):", words)
    return (
        not has_an_error and len(ours) >= MIN_FRAMES and theirs[-MIN_FRAMES:] == ours[-MIN_FRAMES:]
    )


def _in_package(frame: str) -> str:
    return frame.rpartition("-packages/")[2]


def _package_of(frame: str) -> str:
    """The distribution that a frame lies in; empty for one outside site-packages."""
    if "-packages/" not in frame:
        return ""
    return distribution_of(_in_package(frame).partition(".py")[0].replace("/", "."))
