"""An audit's answer for any versions, worked out beforehand, so that the page only looks it up.

An answer changes only at a version that a run had or a rule names, here called a stop. Along one
package, slot 0 is "not given", 1 is below the first stop, 2 is that stop, 3 is above it, and so on.
"""

import math
from dataclasses import dataclass
from itertools import product

from packaging.version import Version

from harness.basics.caching import Shelf, code_digest
from harness.basics.files import digest
from harness.basics.settings import cache_folder
from harness.corpus.case import Role
from harness.corpus.conditions import THIS_SYSTEM, WORDS, When, release_in
from harness.expectations.affected import Answer, AskedVersions, Basis, judge
from harness.expectations.bug_history import BugHistory, when_from
from harness.reports.bug_history import tell_ground

MAX_SLOTS = 10_000
# The layers whose code decides an answer or words it.
_JUDGES = ("corpus", "expectations", "reports", "results", "verdict")


@dataclass(frozen=True)
class _Kept:
    fingerprint: str
    table: dict[str, object] | None


def kept_answer_table(history: BugHistory) -> dict[str, object] | None:
    """From the cache if nothing has changed, since the tables are a third of an unchanged rerun."""
    shelf, key = Shelf(cache_folder() / "answers"), digest(history.info.id)
    fingerprint = digest(repr(history), THIS_SYSTEM, code_digest(*_JUDGES))
    kept = shelf.get(key, _Kept)
    if kept is None or kept.fingerprint != fingerprint:
        kept = _Kept(fingerprint, answer_table(history))
        shelf.put(key, kept)
    return kept.table


def answer_table(history: BugHistory) -> dict[str, object] | None:
    """A bug's answer in every slot. None with nothing to answer from, or too many slots."""
    if not history.bug_whens or not history.library:
        return None
    whens = _deciding_whens(history)
    axes = sorted({*history.axes, *(name for when in whens for name in when.names)} - set(WORDS))
    stops = {axis: _stops(history, whens, axis) for axis in axes}
    slots = [_slots(versions) for versions in stops.values()]
    if math.prod(map(len, slots)) > MAX_SLOTS:
        return None
    distinct: dict[tuple[Answer, Basis, str], int] = {}
    places = []
    for versions in product(*slots):
        setup = AskedVersions(
            {axis: v for axis, v in zip(axes, versions, strict=True) if v is not None}
        )
        found = judge(history, setup)
        said = found.answer, found.basis, tell_ground(found, {})
        places.append(distinct.setdefault(said, len(distinct)))
    return {
        "stops": [[axis, [version.release for version in each]] for axis, each in stops.items()],
        "places": places,
        "answers": list(distinct),
    }


def _deciding_whens(history: BugHistory) -> list[When]:
    bugs = [history.scenario(name) for name in history.named(Role.BUG)]
    controls = [
        when for bug in bugs for name in bug.controls for when in history.whens.get(name, [])
    ]
    return [*history.bug_whens, *controls, *(when_from(bug.requires) for bug in bugs)]


def _stops(history: BugHistory, whens: list[When], axis: str) -> list[Version]:
    stops = {
        t.versions[axis]
        for t in history.observations
        if axis in t.versions and axis in history.axes
    }
    for specifier in (each for when in whens for each in when.specifiers(axis)):
        if version := release_in(specifier.version.removesuffix(".*")):
            stops.add(version)
            # ==0.7.* and ~=0.7.1 also end somewhere.
            series = version.release[: -1 if specifier.operator == "~=" else None]
            if specifier.operator == "~=" or specifier.version.endswith("*"):
                stops.add(Version(".".join(map(str, (*series[:-1], series[-1] + 1)))))
    return sorted(stops)


def _slots(stops: list[Version]) -> list[Version | None]:
    return [None, Version("0"), *(v for stop in stops for v in (stop, Version(f"{stop}.0.0.0.1")))]
