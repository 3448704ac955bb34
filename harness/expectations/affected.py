"""Whether some versions have a bug, and how well the runs on record back that answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from packaging.version import Version

from harness.corpus.case import Role
from harness.corpus.conditions import THIS_SYSTEM, When
from harness.expectations.bug_history import BugHistory, Versions, when_from
from harness.expectations.observation import Observation
from harness.verdict.status import Status


class Answer(StrEnum):
    """Gravest first."""

    AFFECTED = "affected"
    UNDECIDED = "undecided"
    CLEAR = "clear"


class Basis(StrEnum):
    """Strongest first."""

    # A run had these versions of the packages that decide.
    SEEN = "seen"
    # They lie between two runs that agree.
    INFERRED = "inferred"
    # They lie outside all that was run.
    BEYOND = "beyond"
    NONE = ""


@dataclass(frozen=True)
class Judgement:
    answer: Answer
    basis: Basis
    # It names the versions of runs, never the ones asked about.
    reason: str


@dataclass(frozen=True)
class AskedVersions:
    """The versions asked about."""

    versions: Versions
    # For a package without one version, a sentence that says why.
    loose: Mapping[str, str] = field(default_factory=dict)
    # Empty where it may be either.
    backend: str = "cpu"

    def has(self, package: str) -> bool:
        return package in self.versions or package in self.loose

    def satisfies(self, when: When) -> bool | None:
        return when.decided_by(self.versions, self.backend)


def applies(story: BugHistory, setup: AskedVersions) -> bool:
    return bool(story.library) and setup.has(story.library)


def judge(story: BugHistory, setup: AskedVersions) -> Judgement:
    """The gravest answer among the case's bug scenarios."""
    return min(
        (_judge_scenario(story, name, setup) for name in story.named(Role.BUG)),
        key=lambda each: (list(Answer).index(each.answer), list(Basis).index(each.basis)),
        default=_undecided("the case has no bug scenario"),
    )


def working_workarounds(story: BugHistory, setup: AskedVersions) -> list[str]:
    """Those seen to pass beside the bug, unless a rule or a run says that they fail here."""
    beside = [
        t for t in story.trials if Status.REPRODUCED in map(t.statuses.get, story.named(Role.BUG))
    ]
    same = [
        t for t in beside if all(t.versions.get(a) == setup.versions.get(a) for a in story.axes)
    ]
    return [
        name
        for name in story.named(Role.WORKAROUND)
        if {t.statuses[name] for t in same or beside if name in t.statuses} == {Status.PASSED}
        and _any_holds(story.whens[name], setup) is False
        and setup.satisfies(when_from(story.scenario(name).requires)) is not False
    ]


def _judge_scenario(story: BugHistory, name: str, setup: AskedVersions) -> Judgement:
    scenario = story.scenario(name)
    if setup.satisfies(when_from(scenario.requires)) is False:
        return _undecided(f"the case runs only with {scenario.requires}")
    expected = _any_holds(story.whens[name], setup)
    missing = [axis for axis in story.axes if axis not in setup.versions]
    if missing and (expected is not False or set(story.packages) <= set(missing)):
        return _undecided(_lacking(missing, setup))
    if expected is None:
        return _undecided("it depends on the backend")
    for control in scenario.controls:
        whens = story.whens.get(control, [])
        if (fails := _any_holds(whens, setup)) or (fails is None and not expected):
            where = " or ".join(when.text or "any version" for when in whens)
            return _undecided(f"masked with {where}, where its control {control} fails too")
    axes = [axis for axis in story.axes if axis not in missing]
    trials = [
        trial
        for trial in story.trials
        if name in trial.statuses
        and all(axis in trial.versions for axis in axes)
        and _is_comparable(story, name, trial, setup)
    ]
    return _by_trials(name, trials, {axis: setup.versions[axis] for axis in axes}, expected)


def _is_comparable(story: BugHistory, name: str, trial: Observation, setup: AskedVersions) -> bool:
    """Not a run that another backend or computer, or a control's own bug, sets apart."""
    by_backend = any("backend" in when.names for when in story.whens[name])
    if by_backend and setup.backend not in ("", trial.where.backend):
        return False
    named = {axis for when in story.whens[name] for axis in when.names}
    for axis, word in THIS_SYSTEM._asdict().items():
        if axis in named and getattr(trial.where.system, axis) != word:
            return False
    whens = [when for each in story.scenario(name).controls for when in story.whens.get(each, [])]
    is_masked = trial.statuses[name] is Status.MASKED
    return not (
        is_masked and _any_holds(whens, AskedVersions(trial.versions, backend=trial.where.backend))
    )


def _by_trials(
    name: str, trials: Sequence[Observation], asked: Versions, expected: bool
) -> Judgement:
    def at_most(low: Versions, high: Versions) -> bool:
        return all(low[axis] <= high[axis] for axis in asked)

    def place(trial: Observation) -> list[Version]:
        return [trial.versions[axis] for axis in asked]

    def label(trial: Observation) -> str:
        return " with ".join(f"{axis} {trial.versions[axis]}" for axis in asked)

    wanted = Status.REPRODUCED if expected else Status.PASSED
    answer = Answer.AFFECTED if expected else Answer.CLEAR
    below = [trial for trial in trials if at_most(trial.versions, asked)]
    above = [trial for trial in trials if at_most(asked, trial.versions)]
    if same := [trial for trial in below if at_most(asked, trial.versions)]:
        shown = {trial.statuses[name] for trial in same}
        if shown in ({Status.REPRODUCED}, {Status.PASSED}):
            answer = Answer.CLEAR if Status.PASSED in shown else Answer.AFFECTED
            return Judgement(answer, Basis.SEEN, f"{shown.pop()} on {label(same[0])}")
        return _undecided(f"{' and '.join(sorted(shown))} on {label(same[0])}")
    if below and above:
        low, high = max(below, key=place), min(above, key=place)
        between = (
            t
            for t in trials
            if at_most(low.versions, t.versions) and at_most(t.versions, high.versions)
        )
        if {trial.statuses[name] for trial in between} == {wanted}:
            return Judgement(
                answer, Basis.INFERRED, f"{wanted} on {label(low)} and on {label(high)}"
            )
        return _undecided(
            f"{low.statuses[name]} on {label(low)}, {high.statuses[name]} on {label(high)}, "
            f"and not run on these versions; its rules expect {'the bug' if expected else 'a pass'}"
        )
    reason = _outside(trials, asked)
    return Judgement(answer if expected else Answer.UNDECIDED, Basis.BEYOND, reason)


def _outside(trials: Sequence[Observation], asked: Versions) -> str:
    if not trials:
        return "no run is on record"
    for axis, version in asked.items():
        tried = [trial.versions[axis] for trial in trials]
        if version > max(tried):
            return f"newer than any run, which end at {axis} {max(tried)}"
        if version < min(tried):
            return f"older than any run, which start at {axis} {min(tried)}"
    return f"no run had such a mix of {' and '.join(asked)}"


def _any_holds(whens: Iterable[When], setup: AskedVersions) -> bool | None:
    answers = {setup.satisfies(when) for when in whens}
    return True if True in answers else None if None in answers else False


def _lacking(missing: Sequence[str], setup: AskedVersions) -> str:
    return "; ".join(
        setup.loose.get(name, f"it depends on {name}; give its version too, as {name}==VERSION")
        for name in missing
    )


def _undecided(reason: str) -> Judgement:
    return Judgement(Answer.UNDECIDED, Basis.NONE, reason)
