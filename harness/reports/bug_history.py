"""What is known of a bug, in words. `list`, `audit`, `search` and the page all take them here."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby

from packaging.version import Version

from harness.corpus.case import Role
from harness.corpus.rating import Rating, Unnamed, Upstream
from harness.expectations.affected import Ground, Judgement
from harness.expectations.bug_history import BugHistory
from harness.expectations.observation import Observation
from harness.reports.wording import count, join, look_of
from harness.verdict.status import Status

UPSTREAM = {
    Upstream.OPEN: "open upstream",
    Upstream.FIXED: "fixed upstream",
    Upstream.FIX_MERGED: "a fix is merged upstream",
    Upstream.KNOWN_LIMIT: "a known limit, says upstream",
    Upstream.INTENDED: "intended, says upstream",
    Upstream.UNREPORTED: "not reported upstream",
}
UNNAMED = {
    Unnamed.IN_XLA: "the fix lies in XLA, and its commit is not known",
    Unnamed.NOT_FOUND: "the fixing commit was not found",
}


def tell(history: BugHistory) -> str:
    """A bug's history, like `seen on diffrax 0.4.0 to 0.7.0; fixed in diffrax 0.7.1`."""
    seen = history.observations_that(Status.REPRODUCED)
    if not seen:
        spans = _spans(history, lambda observation: _verb(history.status_in(observation)))
        if history.awaits_a_gpu and not spans:
            return "not yet observed: it needs a GPU"
        return f"not seen in any run; {spans}" if spans else "no run is on record"
    return "; ".join(
        filter(None, [_where_seen(history, seen), _start(history, seen), tell_fix(history)])
    )


def tell_fix(history: BugHistory) -> str:
    if history.fixed_in:
        return "fixed in " + " or ".join(_fix(history, *each) for each in history.fixed_in.items())
    states = {history.status_in(observation) for observation in history.newest}
    if not states or Status.REPRODUCED in states:
        if history.info.rating.upstream is Upstream.FIX_MERGED:
            return "a fix is merged upstream, but is in no release that was run"
        return "no fix known"
    if states == {Status.PASSED}:
        return f"passes on {_ranges(history.packages, history.newest)}, but no fix is on record"
    last_seen = _last(history.observations_that(Status.REPRODUCED), "jax")
    later = [t for t in history.observations if t.versions.get("jax", last_seen) > last_seen]
    passing = [
        observation for observation in later if history.status_in(observation) is Status.PASSED
    ]
    unclear = [t for t in later if t.versions["jax"] > _last(passing, "jax")] or history.newest
    is_masked = Status.MASKED in states
    verb = "masked" if is_masked else "not told"
    return (
        (f"passes on {_ranges(history.packages, passing)}, but " if passing else "")
        + f"{verb} on {_ranges(['jax'], unclear) or 'the newest run'}"
        + (", where a control fails too" if is_masked else "")
        + ", so no fix is confirmed"
    )


def tell_rating(rating: Rating) -> str:
    """Like `unusual trigger; open upstream`, or `not rated`."""
    parts = []
    if rating.trigger:
        parts.append(f"{rating.trigger} trigger")
    if rating.upstream:
        parts.append(UPSTREAM[rating.upstream])
    if rating.fix_unnamed:
        parts.append(UNNAMED[rating.fix_unnamed])
    if rating.same_as:
        parts.append(f"same cause as {rating.same_as}")
    return "; ".join(parts) or "not rated"


def tell_uncounted(cases: int) -> str:
    """Why a list of cases is longer than its count of defects. Empty where it is not."""
    if not cases:
        return ""
    return (
        f"Not counted: {count(cases, 'case')} with the cause of another, "
        "or that upstream calls intended or a known limit."
    )


def rating_as_json(rating: Rating) -> dict[str, object]:
    """The keys as a header has them, each null where it is left out."""
    return asdict(rating)


def tell_scenario(history: BugHistory, name: str) -> str:
    """A scenario's history, like `works on jax 0.4.34 to 0.7.2; passes on jax 0.8.0`."""
    role = history.info.roles[name]

    def verb(observation: Observation) -> str | None:
        status = observation.statuses.get(name)
        if status is None or role is Role.BUG:
            return _verb(status)
        return scenario_verb(role, status, history.status_in(observation))

    return _spans(history, verb) or "not tested"


def scenario_verb(role: Role, status: Status, of_case: Status) -> str:
    """What a scenario did, in a word that fits its role."""
    if role is not Role.BUG and status is Status.REPRODUCED:
        return look_of(Status.FAILED).verb
    # A pass shows that a workaround works only where there was a bug to work around.
    if role is Role.WORKAROUND and status is Status.PASSED and of_case is Status.REPRODUCED:
        return "works"
    return look_of(status).verb


def _verb(status: Status | None) -> str | None:
    if status is Status.FAILED:
        return "fails otherwise"
    return look_of(status).verb if status and status.ran else None


def _where_seen(history: BugHistory, seen: Sequence[Observation]) -> str:
    if len(history.axes) != 1:
        return (
            f"seen on {_ranges(history.axes, seen) or 'its own columns'}{_backend(history, seen)}"
        )
    stretches = _stretches(history.axes[0], history.observations, lambda t: _decisive(history, t))
    spans = [versions for verbs, versions in stretches if _verb(Status.REPRODUCED) in verbs]
    tried = sum(map(len, spans))
    runs = f" ({tried} releases run)" if any(len(span) > 1 for span in spans) else ""
    return (
        f"seen on {history.axes[0]} {join(list(map(_span, spans)))}{runs}{_backend(history, seen)}"
    )


def _decisive(history: BugHistory, observation: Observation) -> str | None:
    status = history.status_in(observation)
    return _verb(status) if status in (Status.REPRODUCED, Status.PASSED) else None


def _backend(history: BugHistory, seen: Sequence[Observation]) -> str:
    backends = {observation.where.backend for observation in seen}
    is_narrow = backends != {observation.where.backend for observation in history.observations}
    return f", {backends.pop()} only" if is_narrow else ""


def _start(history: BugHistory, seen: Sequence[Observation]) -> str:
    """Of a regression, the last release before it."""
    if len(history.axes) != 1:
        return ""
    axis = history.axes[0]
    first = min(_versions(seen, axis), default=Version("0"))
    earlier = [v for v in _versions(history.observations_that(Status.PASSED), axis) if v < first]
    return f"not yet on {axis} {max(earlier)}" if earlier else ""


def _fix(history: BugHistory, package: str, version: Version) -> str:
    first = min(
        v for v in _versions(history.observations_that(Status.PASSED), package) if v >= version
    )
    return f"{package} {version}" + (
        "" if first == version else f" (first seen to pass on {first})"
    )


def _spans(history: BugHistory, verb: Callable[[Observation], str | None]) -> str:
    if not history.packages:
        return ""
    places: dict[str, list[str]] = defaultdict(list)
    axis = history.packages[0]
    for verbs, versions in _stretches(axis, history.observations, verb):
        places[" or ".join(verbs)].append(_span(versions))
    return "; ".join(f"{verbs} on {axis} {join(spans)}" for verbs, spans in places.items())


def _stretches(
    axis: str, observations: Sequence[Observation], verb: Callable[[Observation], str | None]
) -> list[tuple[list[str], list[Version]]]:
    """Versions in a row on which the same happened."""
    found: dict[Version, set[str]] = defaultdict(set)
    for observation in observations:
        if axis in observation.versions and (word := verb(observation)):
            found[observation.versions[axis]].add(word)
    rows = groupby(sorted(found), lambda version: sorted(found[version]))
    return [(verbs, list(versions)) for verbs, versions in rows]


def _ranges(axes: Sequence[str], observations: Sequence[Observation]) -> str:
    found = {axis: _versions(observations, axis) for axis in axes}
    return " with ".join(f"{axis} {_span(each)}" for axis, each in found.items() if each)


def _versions(observations: Sequence[Observation], axis: str) -> list[Version]:
    return sorted(
        {observation.versions[axis] for observation in observations if axis in observation.versions}
    )


def _last(observations: Sequence[Observation], axis: str) -> Version:
    return max(_versions(observations, axis), default=Version("0"))


def _span(versions: Sequence[Version]) -> str:
    return str(versions[0]) if len(versions) == 1 else f"{versions[0]} to {versions[-1]}"


def tell_ground(judgement: Judgement, loose: Mapping[str, str]) -> str:
    """Why an audit answers as it does. `loose` says why a package has no one version."""
    names, statuses = judgement.names, [status for status, _ in judgement.runs]
    places = [" with ".join(map("{} {}".format, names, versions)) for _, versions in judgement.runs]
    match judgement.ground:
        case Ground.RAN_HERE:
            return ""
        case Ground.RAN_ON_THESE:
            return f"{' and '.join(statuses)} on {places[0]}"
        case Ground.RAN_ON_BOTH_SIDES:
            return f"{statuses[0]} on {places[0]} and on {places[1]}"
        case Ground.SIDES_DISAGREE:
            return (
                f"{statuses[0]} on {places[0]}, {statuses[1]} on {places[1]}, and not run on these "
                f"versions; its rules expect {'the bug' if judgement.expects_the_bug else 'a pass'}"
            )
        case Ground.NEWER:
            return f"newer than any run, which end at {places[0]}"
        case Ground.OLDER:
            return f"older than any run, which start at {places[0]}"
        case Ground.UNTRIED_MIX:
            return f"no run had such a mix of {' and '.join(names)}"
        case Ground.NO_RUN:
            return "no run is on record"
        case Ground.NO_BUG_SCENARIO:
            return "the case has no bug scenario"
        case Ground.REQUIRES:
            return f"the case runs only with {judgement.conditions[0]}"
        case Ground.MASKED:
            where = " or ".join(text or "any version" for text in judgement.conditions)
            return f"masked with {where}, where its control {names[0]} fails too"
        case Ground.NEEDS_VERSION:
            remedy = "it depends on {0}; give its version too, as {0}==VERSION"
            return "; ".join(loose.get(name, remedy.format(name)) for name in names)
        case Ground.NEEDS_LIBRARY:
            return f"it needs {names[0]}, which is not given"
        case Ground.NEEDS_BACKEND:
            return "it depends on the backend"
