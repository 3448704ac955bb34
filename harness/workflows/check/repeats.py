"""Runs both sides of a seeming fix so often that a flaky bug's luck cannot pass for one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour
from harness.verdict.chance import Tally
from harness.verdict.status import Status
from harness.workflows.check.conclusion import CheckVerdict, Pair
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
    objection: tuple[CheckVerdict, str] | None = None


def count_runs(session: Session, before: Job, after: Job, pair: Pair) -> Counts:
    """The scenario has reproduced once before the change, and passed twice after it."""
    name, bad, good = pair.scenario, Tally(1, 1), Tally(0, 2)
    session.observer.note(f"{pair.case}: running {name} again on both sides")

    def counts(answer: CheckVerdict | None = None, reason: str = "") -> Counts:
        return Counts(pair.case, name, bad, good, (answer, reason) if answer else None)

    while bad.runs_to_measure:
        for state in _states(session, before, name, bad.runs_to_measure):
            bad = bad.after(state.status is Status.REPRODUCED)
    needed = bad.clean_runs_needed()
    if needed is None:
        return counts(
            CheckVerdict.INCONCLUSIVE,
            f"{name} reproduced in only {bad} runs before the change, too few to tell a fix from "
            "luck; make it steadier, or give it a `repeat`",
        )
    while good.runs < needed:
        states = list(_states(session, after, name, min(needed - good.runs, BATCH)))
        for state in states:
            good = good.after(state.status is not Status.PASSED)
        if any(state.status is Status.REPRODUCED for state in states):
            return counts(
                CheckVerdict.NOT_FIXED, f"{name} still reproduces, though not in every run"
            )
        if other := next((state for state in states if state.status is not Status.PASSED), None):
            return counts(CheckVerdict.INCONCLUSIVE, f"in a later run, {name} gave {other.detail}")
    return counts()


def _states(session: Session, job: Job, name: str, times: int) -> Iterator[Behaviour]:
    alone = job.only([name])
    for finding in session.run([replace(alone) for _ in range(times)], again=True):
        yield finding.state(alone.case.scenarios[0])
