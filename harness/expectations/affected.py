"""Whether some versions have a bug, and how well the runs on record back that answer."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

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


class Ground(Enum):
    """What an answer rests on. reports/bug_history.py has the sentence of each."""

    RAN_HERE = auto()
    RAN_ON_THESE = auto()
    RAN_ON_BOTH_SIDES = auto()
    SIDES_DISAGREE = auto()
    NEWER = auto()
    OLDER = auto()
    UNTRIED_MIX = auto()
    NO_RUN = auto()
    NO_BUG_SCENARIO = auto()
    REQUIRES = auto()
    MASKED = auto()
    NEEDS_VERSION = auto()
    NEEDS_LIBRARY = auto()
    NEEDS_BACKEND = auto()


@dataclass(frozen=True)
class Judgement:
    """It names the versions of runs, never the ones asked about."""

    ground: Ground
    answer: Answer = Answer.UNDECIDED
    basis: Basis = Basis.NONE
    # The packages, or the control, that the ground is about.
    names: Sequence[str] = ()
    # The runs that it rests on: a status, and the version of each of `names`.
    runs: Sequence[tuple[Status, Sequence[Version]]] = ()
    conditions: Sequence[str] = ()
    expects_the_bug: bool = False


@dataclass(frozen=True)
class AskedVersions:
    """The versions that an audit asks about, of which some may be unknown."""

    versions: Versions
    # The packages that are there, but not in one known version.
    loose: Collection[str] = ()
    # Empty where it may be either.
    backend: str = "cpu"

    def has(self, package: str) -> bool:
        return package in self.versions or package in self.loose

    def satisfies(self, when: When) -> bool | None:
        return when.decided_by(self.versions, self.backend)


def applies(history: BugHistory, setup: AskedVersions) -> bool:
    """Whether the versions include the package that one needs to meet the bug."""
    return bool(history.library) and setup.has(history.library)


def judge(history: BugHistory, setup: AskedVersions) -> Judgement:
    """Whether these versions have the bug: the gravest answer among its bug scenarios."""
    return min(
        (_judge_scenario(history, name, setup) for name in history.named(Role.BUG)),
        key=lambda each: (list(Answer).index(each.answer), list(Basis).index(each.basis)),
        default=Judgement(Ground.NO_BUG_SCENARIO),
    )


def scenarios_not_clear(history: BugHistory, setup: AskedVersions) -> list[str]:
    """The bug scenarios that these versions have, or else those that they may have."""
    answers = {n: _judge_scenario(history, n, setup).answer for n in history.named(Role.BUG)}
    affected = [name for name, answer in answers.items() if answer is Answer.AFFECTED]
    return affected or [name for name, answer in answers.items() if answer is Answer.UNDECIDED]


def working_workarounds(history: BugHistory, setup: AskedVersions) -> list[str]:
    """The workarounds seen to pass beside the bug, unless a rule or a run says they fail here."""
    beside = [
        t
        for t in history.observations
        if Status.REPRODUCED in map(t.statuses.get, history.named(Role.BUG))
    ]
    same = [
        t for t in beside if all(t.versions.get(a) == setup.versions.get(a) for a in history.axes)
    ]
    return [
        name
        for name in history.named(Role.WORKAROUND)
        if {t.statuses[name] for t in same or beside if name in t.statuses} == {Status.PASSED}
        and _any_holds(history.whens[name], setup) is False
        and setup.satisfies(when_from(history.scenario(name).requires)) is not False
    ]


def _judge_scenario(history: BugHistory, name: str, setup: AskedVersions) -> Judgement:
    scenario = history.scenario(name)
    if setup.satisfies(when_from(scenario.requires)) is False:
        return Judgement(Ground.REQUIRES, conditions=[scenario.requires])
    expected = _any_holds(history.whens[name], setup)
    missing = [axis for axis in history.axes if axis not in setup.versions]
    if missing and (expected is not False or set(history.packages) <= set(missing)):
        return Judgement(Ground.NEEDS_VERSION, names=missing)
    if expected is None:
        return Judgement(Ground.NEEDS_BACKEND)
    for control in scenario.controls:
        whens = history.whens.get(control, [])
        if (fails := _any_holds(whens, setup)) or (fails is None and not expected):
            return Judgement(Ground.MASKED, names=[control], conditions=[w.text for w in whens])
    axes = [axis for axis in history.axes if axis not in missing]
    observations = [
        observation
        for observation in history.observations
        if name in observation.statuses
        and all(axis in observation.versions for axis in axes)
        and _is_comparable(history, name, observation, setup)
    ]
    return _by_runs(name, observations, {axis: setup.versions[axis] for axis in axes}, expected)


def _is_comparable(
    history: BugHistory, name: str, observation: Observation, setup: AskedVersions
) -> bool:
    """Not a run that another backend or computer, or a control's own bug, sets apart."""
    by_backend = any("backend" in when.names for when in history.whens[name])
    if by_backend and setup.backend not in ("", observation.where.backend):
        return False
    named = {axis for when in history.whens[name] for axis in when.names}
    for axis, word in THIS_SYSTEM._asdict().items():
        if axis in named and getattr(observation.where.system, axis) != word:
            return False
    if observation.statuses[name] is not Status.MASKED:
        return True
    whens = [
        when for each in history.scenario(name).controls for when in history.whens.get(each, [])
    ]
    return not _any_holds(
        whens, AskedVersions(observation.versions, backend=observation.where.backend)
    )


def _by_runs(name: str, seen: Sequence[Observation], asked: Versions, expected: bool) -> Judgement:
    def at_most(low: Versions, high: Versions) -> bool:
        return all(low[axis] <= high[axis] for axis in asked)

    def place(each: Observation) -> list[Version]:
        return [each.versions[axis] for axis in asked]

    axes, answer = list(asked), Answer.AFFECTED if expected else Answer.CLEAR
    below = [each for each in seen if at_most(each.versions, asked)]
    above = [each for each in seen if at_most(asked, each.versions)]
    if same := [each for each in below if at_most(asked, each.versions)]:
        shown = sorted({each.statuses[name] for each in same})
        runs = [(status, place(same[0])) for status in shown]
        if shown in ([Status.REPRODUCED], [Status.PASSED]):
            answer = Answer.CLEAR if Status.PASSED in shown else Answer.AFFECTED
            return Judgement(Ground.RAN_ON_THESE, answer, Basis.SEEN, axes, runs)
        return Judgement(Ground.RAN_ON_THESE, names=axes, runs=runs)
    if below and above:
        low, high = max(below, key=place), min(above, key=place)
        runs = [(each.statuses[name], place(each)) for each in (low, high)]
        between = {
            each.statuses[name]
            for each in seen
            if at_most(low.versions, each.versions) and at_most(each.versions, high.versions)
        }
        if between == {Status.REPRODUCED if expected else Status.PASSED}:
            return Judgement(Ground.RAN_ON_BOTH_SIDES, answer, Basis.INFERRED, axes, runs)
        return Judgement(Ground.SIDES_DISAGREE, names=axes, runs=runs, expects_the_bug=expected)
    answer = Answer.AFFECTED if expected else Answer.UNDECIDED
    if not seen:
        return Judgement(Ground.NO_RUN, answer, Basis.BEYOND)
    for axis, version in asked.items():
        tried = sorted((each.versions[axis], each.statuses[name]) for each in seen)
        if not tried[0][0] <= version <= tried[-1][0]:
            ground, (end, status) = (
                (Ground.OLDER, tried[0]) if version < tried[0][0] else (Ground.NEWER, tried[-1])
            )
            return Judgement(ground, answer, Basis.BEYOND, [axis], [(status, [end])])
    return Judgement(Ground.UNTRIED_MIX, answer, Basis.BEYOND, axes)


def _any_holds(whens: Iterable[When], setup: AskedVersions) -> bool | None:
    answers = {setup.satisfies(when) for when in whens}
    if True in answers:
        return True
    return None if None in answers else False
