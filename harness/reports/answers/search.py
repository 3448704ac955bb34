"""Words the answer of `search`."""

import re
from collections.abc import Iterator, Sequence

from harness.expectations.libraries.jax_names import Presence
from harness.expectations.libraries.measured import State
from harness.expectations.libraries.table import LibraryTable, Row
from harness.reports.answers import jax_names, libraries
from harness.reports.bug_history import tell
from harness.reports.wording import count, join
from harness.workflows.libraries.recognising import KnownFailure, MissingName, Recognised
from harness.workflows.search import Match

MAX_SHOWN = 10
MAX_OF_THE_KIND = 5


def describe(
    table: LibraryTable, recognised: Recognised, matches: Sequence[Match], known: int, text: str
) -> Iterator[str]:
    """What the table explains, then the known bugs that fit, then those only of the kind."""
    for missing in recognised.names:
        yield from _describe_name(table, missing, has_a_pair=bool(recognised.failures))
    for failure in recognised.failures:
        yield from _describe_failure(failure)
    for draws in recognised.draws:
        yield from jax_names.describe_draws(draws)
    for default in recognised.defaults:
        yield from jax_names.describe_default(default)
    firm = [match for match in matches if not match.is_only_of_the_kind]
    for match in firm[:MAX_SHOWN]:
        info = match.history.info
        yield info.id
        yield f"  {info.title}"
        yield f"  why:     {match.why}"
        yield f"  history: {tell(match.history)}"
        if info.issue:
            yield f"  report:  {info.issue}"
    if len(firm) > MAX_SHOWN:
        yield f"And {len(firm) - MAX_SHOWN} more; --json has them all."
    if firm or recognised:
        return
    yield f"This fits none of the {count(known, 'case')}; it may be a new one."
    if alike := [match.history.info.id for match in matches]:
        yield (
            f"Only of the same kind, with nothing in the log that ties them to it: "
            f"{join(alike, MAX_OF_THE_KIND)}."
        )
    if re.search(r"(^|==| )\d+\.\d+\.\d+$", text):
        yield "For the bugs of a version, use `jaxbugs audit name==version`."


def answer_as_json(
    recognised: Recognised, matches: Sequence[Match], known: int
) -> dict[str, object]:
    def names(presence: Presence, *, is_too_new: bool = False) -> list[dict[str, object]]:
        return [
            jax_names.fate_as_json(each.fate, [each.frame] if each.frame else [])
            | {"package": each.package or None}
            for each in recognised.names
            if each.fate.presence is presence and bool(each.fate.added_in) == is_too_new
        ]

    return {
        "matches": [_match_as_json(each) for each in matches if not each.is_only_of_the_kind],
        "of_the_kind": [_match_as_json(each) for each in matches if each.is_only_of_the_kind],
        "known": known,
        "incompatible": [libraries.pair_as_json(each.pair) for each in recognised.failures],
        "removed": names(Presence.ABSENT),
        "deprecated": names(Presence.DEPRECATED),
        "added_later": names(Presence.ABSENT, is_too_new=True),
        "changed_draws": list(map(jax_names.draws_as_json, recognised.draws)),
        "changed_defaults": list(map(jax_names.default_as_json, recognised.defaults)),
    }


def _match_as_json(match: Match) -> dict[str, object]:
    info = match.history.info
    about = {"title": info.title, "issue": info.issue, "story": tell(match.history)}
    return {"case": info.id, "why": match.why, **about}


def _describe_name(table: LibraryTable, missing: MissingName, has_a_pair: bool) -> Iterator[str]:
    fate, releases = missing.fate, table.jax_names.stored.releases
    yield f"{jax_names.describe_fate(fate)}."
    if fate.added_in:
        yield f"  Your JAX is older; take jax {fate.added_in} or later."
    else:
        yield f"  {jax_names.describe_advice(fate)}"
    if fate.removed_in:
        last = releases[releases.index(fate.removed_in) - 1]
        yield f"  The last release that has it is jax {last}."
    if missing.package:
        yield f"  The code that uses it is {missing.package}'s, at {missing.frame}."
    elif missing.frame:
        yield f"  The code that uses it is in no installed package, at {missing.frame}."
    else:
        yield "  With the whole traceback, this would also say whose code uses it."
    if missing.newest and not has_a_pair:
        yield f"  {_describe_newest(missing.newest)}"


def _describe_failure(failure: KnownFailure) -> Iterator[str]:
    release = failure.pair.row.release
    yield from libraries.describe_pair(failure.pair)
    if failure.oldest_release != release.version:
        yield f"  This error was seen in releases back to {failure.oldest_release}."
    if failure.newest is not failure.pair.row:
        yield f"  {_describe_newest(failure.newest)}"


def _describe_newest(row: Row) -> str:
    def works(part: str) -> str:
        working = [each for each in row.stretches(part) if each.state is State.WORKS]
        spans = join([libraries.span(each.first, each.last) for each in working])
        label = f" ({part})" if len(row.release.parts) > 1 else ""
        return f"jax {spans}{label}" if spans else f"no JAX{label}"

    spans = join([works(part) for part in row.release.parts])
    return f"The newest {row.library.name}, {row.release.version}, works with {spans}."
