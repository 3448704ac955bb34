"""Runs both sides of a seeming fix so often that a flaky bug's luck cannot pass for one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import Tally
from harness.verdict.status import Status
from harness.workflows.check.conclusion import CheckReason, CheckVerdict, Pair, Why
from harness.workflows.shared.session import Session

# Runs asked for at once, so that the cores are busy and a failure still stops the rest early.
BATCH = 8


@dataclass(frozen=True)
class Counts:
    case: str
    scenario: str
    before: Tally
    after: Tally
    # Why it is no fix after all.
    objection: CheckReason | None = None


def count_runs(session: Session, before: Job, after: Job, pair: Pair) -> Counts:
    """Counts failures on both sides of a scenario that reproduced once and then passed twice."""
    name, bad, good = pair.scenario, Tally(1, 1), Tally(0, 2)
    session.observer.note(f"{pair.case}: running {name} again on both sides")

    def counts(objection: CheckReason | None = None) -> Counts:
        return Counts(pair.case, name, bad, good, objection)

    while bad.runs_to_measure:
        for state in _states(session, before, name, bad.runs_to_measure):
            bad = bad.after(state.status is Status.REPRODUCED)
    needed = bad.clean_runs_needed()
    if needed is None:
        return counts(CheckReason(Why.TOO_RARE, [pair]))
    while good.runs < needed:
        states = list(_states(session, after, name, min(needed - good.runs, BATCH)))
        for state in states:
            good = good.after(state.status is not Status.PASSED)
        if any(state.status is Status.REPRODUCED for state in states):
            return counts(
                CheckReason(Why.SOMETIMES_REPRODUCES, [pair], verdict=CheckVerdict.NOT_FIXED)
            )
        if other := next((state for state in states if state.status is not Status.PASSED), None):
            return counts(CheckReason(Why.FAILS_LATER, [replace(pair, after=other)]))
    return counts()


def _states(session: Session, job: Job, name: str, times: int) -> Iterator[Behaviour]:
    alone = job.only([name])
    for finding in session.run([replace(alone) for _ in range(times)], again=True):
        yield finding.state(alone.case.scenarios[0])
