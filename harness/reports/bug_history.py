"""A bug's story as a sentence. `list`, `audit`, `search` and the page all take it from here."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby

from packaging.version import Version

from harness.corpus.case import Role
from harness.expectations.bug_history import BugHistory
from harness.expectations.observation import Observation
from harness.reports.wording import join, look_of
from harness.verdict.status import Status


def tell(story: BugHistory) -> str:
    """Like `seen on diffrax 0.4.0 to 0.7.0 (3 releases run); fixed in diffrax 0.7.1`."""
    seen = story.trials_that(Status.REPRODUCED)
    if not seen:
        spans = _spans(story, lambda trial: _verb(story.state_of(trial)))
        return f"not seen in any run; {spans}" if spans else "no run is on record"
    return "; ".join(filter(None, [_where_seen(story, seen), _start(story, seen), tell_fix(story)]))


def tell_fix(story: BugHistory) -> str:
    if story.fixed_in:
        return "fixed in " + " or ".join(_fix(story, *each) for each in story.fixed_in.items())
    states = {story.state_of(trial) for trial in story.newest}
    if not states or Status.REPRODUCED in states:
        return "no fix known"
    if states == {Status.PASSED}:
        return f"passes on {_ranges(story.packages, story.newest)}, but no fix is on record"
    last_seen = _last(story.trials_that(Status.REPRODUCED), "jax")
    later = [t for t in story.trials if t.versions.get("jax", last_seen) > last_seen]
    passing = [trial for trial in later if story.state_of(trial) is Status.PASSED]
    unclear = [t for t in later if t.versions["jax"] > _last(passing, "jax")] or story.newest
    is_masked = Status.MASKED in states
    verb = "masked" if is_masked else "not told"
    return (
        (f"passes on {_ranges(story.packages, passing)}, but " if passing else "")
        + f"{verb} on {_ranges(['jax'], unclear) or 'the newest run'}"
        + (", where a control fails too" if is_masked else "")
        + ", so no fix is confirmed"
    )


def tell_scenario(story: BugHistory, name: str) -> str:
    """Like `works on jax 0.4.34 to 0.7.2; passes on jax 0.8.0`."""
    role = story.info.roles[name]

    def verb(trial: Observation) -> str | None:
        status = trial.statuses.get(name)
        if status is None or role is Role.BUG:
            return _verb(status)
        return scenario_verb(role, status, story.state_of(trial))

    return _spans(story, verb) or "not tested"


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


def _where_seen(story: BugHistory, seen: Sequence[Observation]) -> str:
    if len(story.axes) != 1:
        return f"seen on {_ranges(story.axes, seen) or 'its own columns'}{_backend(story, seen)}"
    stretches = _stretches(story.axes[0], story.trials, lambda t: _decisive(story, t))
    spans = [versions for verbs, versions in stretches if _verb(Status.REPRODUCED) in verbs]
    tried = sum(map(len, spans))
    runs = f" ({tried} releases run)" if any(len(span) > 1 for span in spans) else ""
    return f"seen on {story.axes[0]} {join(list(map(_span, spans)))}{runs}{_backend(story, seen)}"


def _decisive(story: BugHistory, trial: Observation) -> str | None:
    status = story.state_of(trial)
    return _verb(status) if status in (Status.REPRODUCED, Status.PASSED) else None


def _backend(story: BugHistory, seen: Sequence[Observation]) -> str:
    backends = {trial.where.backend for trial in seen}
    is_narrow = backends != {trial.where.backend for trial in story.trials}
    return f", {backends.pop()} only" if is_narrow else ""


def _start(story: BugHistory, seen: Sequence[Observation]) -> str:
    """Of a regression, the last release before it."""
    if len(story.axes) != 1:
        return ""
    axis = story.axes[0]
    first = min(_versions(seen, axis), default=Version("0"))
    earlier = [v for v in _versions(story.trials_that(Status.PASSED), axis) if v < first]
    return f"not yet on {axis} {max(earlier)}" if earlier else ""


def _fix(story: BugHistory, package: str, version: Version) -> str:
    first = min(v for v in _versions(story.trials_that(Status.PASSED), package) if v >= version)
    return f"{package} {version}" + (
        "" if first == version else f" (first seen to pass on {first})"
    )


def _spans(story: BugHistory, verb: Callable[[Observation], str | None]) -> str:
    if not story.packages:
        return ""
    places: dict[str, list[str]] = defaultdict(list)
    axis = story.packages[0]
    for verbs, versions in _stretches(axis, story.trials, verb):
        places[" or ".join(verbs)].append(_span(versions))
    return "; ".join(f"{verbs} on {axis} {join(spans)}" for verbs, spans in places.items())


def _stretches(
    axis: str, trials: Sequence[Observation], verb: Callable[[Observation], str | None]
) -> list[tuple[list[str], list[Version]]]:
    """Versions in a row on which the same happened."""
    found: dict[Version, set[str]] = defaultdict(set)
    for trial in trials:
        if axis in trial.versions and (word := verb(trial)):
            found[trial.versions[axis]].add(word)
    rows = groupby(sorted(found), lambda version: sorted(found[version]))
    return [(verbs, list(versions)) for verbs, versions in rows]


def _ranges(axes: Sequence[str], trials: Sequence[Observation]) -> str:
    found = {axis: _versions(trials, axis) for axis in axes}
    return " with ".join(f"{axis} {_span(each)}" for axis, each in found.items() if each)


def _versions(trials: Sequence[Observation], axis: str) -> list[Version]:
    return sorted({trial.versions[axis] for trial in trials if axis in trial.versions})


def _last(trials: Sequence[Observation], axis: str) -> Version:
    return max(_versions(trials, axis), default=Version("0"))


def _span(versions: Sequence[Version]) -> str:
    return str(versions[0]) if len(versions) == 1 else f"{versions[0]} to {versions[-1]}"
