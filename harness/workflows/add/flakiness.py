"""How often a report's code fails, for `add` and `triage`, and how many runs a case then needs."""

import math
from collections.abc import Sequence
from dataclasses import replace

from harness.corpus.case import Scenario
from harness.execution.findings import Finding
from harness.verdict.chance import MEASURING_RUNS, MOST_RUNS, ODDS, STEADY_RUNS, Tally
from harness.verdict.outcome import Outcome
from harness.workflows.shared.session import Session

# A slow program gets fewer runs than were wanted, and its rate says how many.
MOST_SECONDS = 120


def affordable(outcome: Outcome, wanted: int) -> int:
    """How many runs like this one to make: those wanted, or fewer if each takes long."""
    seconds = max(outcome.duration / max(outcome.attempts, 1), 0.1)
    return max(min(wanted, int(MOST_SECONDS / seconds)), 1)


def repeated_runs(
    session: Session, finding: Finding, scenario: Scenario, *, is_suspected: bool
) -> list[Finding]:
    """The finding, and enough new runs of its scenario to give a rate.

    They end after a few failures in a row, unless there is a reason to suspect chance.
    """
    once = replace(scenario, repeat=1, controls=())
    job = replace(finding.job, case=replace(finding.job.case, scenarios=(once,)))
    most = affordable(finding.outcomes[scenario.name], MEASURING_RUNS)
    # With `repeat`, a finding stands for several runs.
    runs = [finding] if scenario.repeat == 1 else []
    for total in (min(STEADY_RUNS, most), most):
        runs += session.run([replace(job) for _ in range(total - len(runs))], again=True)
        tally = tally_of(runs, scenario)
        if tally.failures == tally.runs and not is_suspected:
            break
    return runs


def tally_of(runs: Sequence[Finding], scenario: Scenario) -> Tally:
    """Counts the scenario's failures among the runs that took place."""
    outcomes = [run.outcomes[scenario.name] for run in runs if run.outcomes[scenario.name].ran]
    return Tally(sum(not outcome.passed for outcome in outcomes), len(outcomes))


def failure_rate(
    session: Session, finding: Finding, scenario: Scenario, *, is_suspected: bool
) -> Tally:
    """How often the scenario fails, in the finding and in new runs beside it."""
    return tally_of(repeated_runs(session, finding, scenario, is_suspected=is_suspected), scenario)


def repeat_for(tally: Tally | None) -> int:
    """The runs that all pass by luck less than once in `ODDS` tries; 1 for a steady failure."""
    if tally is None or not tally.is_mixed:
        return 1
    # A standard error below what was seen, since a few runs may have overstated the rate.
    rate = tally.failures / tally.runs
    rate = max(rate - math.sqrt(rate * (1 - rate) / tally.runs), rate / 2)
    return min(math.ceil(math.log(ODDS) / -math.log1p(-rate)), MOST_RUNS)
