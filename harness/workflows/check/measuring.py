"""`check --compare`: judges scenarios that pass before a change, by output, time or memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from harness.corpus.case import Role, Scenario
from harness.execution.findings import Finding
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import STEADY_RUNS
from harness.verdict.printed import Printout
from harness.verdict.scope import Scope, scope_of
from harness.verdict.status import Status
from harness.verdict.timing import Obstacle, Pace, Ratio
from harness.workflows.check.comparison import Comparison
from harness.workflows.check.conclusion import CheckReason, CheckVerdict, Why
from harness.workflows.shared.compare_mode import MEMORY, OUTPUT, Comparing
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class Measured:
    case: str
    scenario: str
    before: Behaviour
    after: Behaviour
    ratio: Ratio | None = None

    @property
    def has_changed(self) -> bool:
        if self.ratio:
            return self.ratio.pace in (Pace.SLOWER, Pace.FASTER)
        return not self.before.agrees(self.after)

    @property
    def scope(self) -> Scope | None:
        return scope_of([self.before, self.after])

    @property
    def obstacle(self) -> Obstacle | None:
        """Why neither a change nor its absence showed, where that is so."""
        before, after = self.before.measure, self.after.measure
        if isinstance(before, Printout) and isinstance(after, Printout):
            is_telling = self.has_changed or before.compared(after).is_telling
            return None if is_telling else Obstacle.NO_STEADY_VALUE
        if self.ratio:
            return self.ratio.obstacle if self.ratio.pace is Pace.UNKNOWN else None
        return (
            Obstacle.NO_TIME if self.before.status is self.after.status is Status.PASSED else None
        )


def measure(session: Session, comparing: Comparing, comparison: Comparison) -> list[Measured]:
    found = []
    before, after = comparison.before, comparison.after
    for scenario in (s for s in before.job.case.scenarios if s.role is Role.BUG):
        old, new = (_state(session, comparing, side, scenario) for side in (before, after))
        ratio = None
        if comparing.is_by_amount and old.status is new.status is Status.PASSED:
            ratio = comparing.ratio(session, before.job, after.job, scenario.name)
        found.append(Measured(before.job.case.id, scenario.name, old, new, ratio))
    return found


def conclude_by_measure(
    comparing: Comparing, comparisons: Sequence[Comparison], measured: Sequence[Measured]
) -> CheckReason | None:
    """The verdict by output, time or memory. None where a bug scenario failed before the change."""
    ran = [each for each in measured if each.before.status is not Status.SKIPPED]
    if not ran or any(each.before.status is not Status.PASSED for each in ran):
        return None
    for pair in (pair for comparison in comparisons for pair in comparison.pairs):
        if pair.before.status is Status.PASSED and pair.after.status is not Status.PASSED:
            return CheckReason(Why.STOPS_PASSING, [pair])
    changed = [each.scenario for each in ran if each.has_changed]
    if comparing.by == OUTPUT and changed:
        return CheckReason(Why.OTHER_OUTPUT, about=changed)
    paces = {each.ratio.pace for each in ran if each.ratio}
    not_faster = CheckReason(
        Why.NOT_FASTER,
        factor=comparing.factor,
        is_of_memory=comparing.by == MEMORY,
        verdict=CheckVerdict.NOT_FIXED,
    )
    if Pace.SLOWER in paces:
        return not_faster
    for each in ran:
        if obstacle := each.obstacle:
            return CheckReason(Why.CANNOT_TELL, about=[each.scenario], obstacle=obstacle)
    if comparing.by == OUTPUT:
        return CheckReason(Why.SAME_OUTPUT, verdict=CheckVerdict.NOT_FIXED)
    if Pace.FASTER in paces:
        return replace(not_faster, why=Why.FASTER, verdict=CheckVerdict.FIXED)
    return not_faster


def _state(session: Session, comparing: Comparing, first: Finding, scenario: Scenario) -> Behaviour:
    """Further runs show which of the output is noise."""
    state = comparing.state(first, scenario)
    if comparing.by != OUTPUT or not state.is_evidence:
        return state
    alone = first.job.only([scenario.name])
    reruns = session.run([replace(alone) for _ in range(STEADY_RUNS - 1)], again=True)
    states = (comparing.state(finding, alone.case.scenarios[0]) for finding in reruns)
    return reduce(Behaviour.joined, filter(state.is_alike, states), state)
