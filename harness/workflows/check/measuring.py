"""`check --compare`: judges scenarios that pass before a change, by their output or time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from harness.corpus.case import Role, Scenario
from harness.execution.findings import Finding
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import STEADY_RUNS
from harness.verdict.status import Status
from harness.verdict.timing import Pace, Ratio
from harness.workflows.check.comparison import Comparison
from harness.workflows.check.conclusion import CheckVerdict
from harness.workflows.shared.compare_mode import OUTPUT, TIME, Comparing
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
        return self.before != self.after


def measure(session: Session, comparing: Comparing, comparison: Comparison) -> list[Measured]:
    found = []
    before, after = comparison.before, comparison.after
    for scenario in (s for s in before.job.case.scenarios if s.role is Role.BUG):
        old, new = (_state(session, comparing, side, scenario) for side in (before, after))
        ratio = None
        if comparing.by == TIME and old.status is new.status is Status.PASSED:
            ratio = comparing.ratio(session, before.job, after.job, scenario.name)
        found.append(Measured(before.job.case.id, scenario.name, old, new, ratio))
    return found


def conclude_by_measure(
    comparing: Comparing, comparisons: Sequence[Comparison], measured: Sequence[Measured]
) -> tuple[CheckVerdict, str] | None:
    """None where a bug scenario did not pass before the change, so that its ending decides."""
    ran = [each for each in measured if each.before.status is not Status.SKIPPED]
    if not ran or any(each.before.status is not Status.PASSED for each in ran):
        return None
    for pair in (pair for comparison in comparisons for pair in comparison.pairs):
        if pair.before.status is Status.PASSED and pair.after.status is not Status.PASSED:
            detail = pair.after.detail
            return CheckVerdict.INCONCLUSIVE, f"after the change, {pair.scenario} gave {detail}"
    if comparing.by == OUTPUT:
        if changed := [each.scenario for each in ran if each.before != each.after]:
            return CheckVerdict.INCONCLUSIVE, (
                f"the output of {', '.join(changed)} changed, but only you know which side is "
                "right; say so with --expect TEXT"
            )
        return CheckVerdict.NOT_FIXED, "the output has the same values after the change"
    paces = {each.ratio.pace if each.ratio else Pace.UNKNOWN for each in ran}
    if Pace.UNKNOWN in paces:
        reason = "the timings scatter" if all(each.ratio for each in ran) else "a run gave no time"
        return CheckVerdict.INCONCLUSIVE, f"cannot tell, since {reason}"
    if Pace.FASTER in paces and Pace.SLOWER not in paces:
        return (
            CheckVerdict.FIXED,
            f"it is at least {comparing.factor:g} times faster after the change",
        )
    return CheckVerdict.NOT_FIXED, f"it is not {comparing.factor:g} times faster after the change"


def _state(session: Session, comparing: Comparing, first: Finding, scenario: Scenario) -> Behaviour:
    """Further runs show which of the output is noise."""
    state = comparing.state(first, scenario)
    if comparing.by != OUTPUT or not state.is_evidence:
        return state
    alone = first.job.only([scenario.name])
    reruns = session.run([replace(alone) for _ in range(STEADY_RUNS - 1)], again=True)
    states = (comparing.state(finding, alone.case.scenarios[0]) for finding in reruns)
    return reduce(Behaviour.joined, states, state)
