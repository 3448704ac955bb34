"""How often a report's code fails, since one run of a flaky script says little."""

from dataclasses import replace

from harness.corpus.case import Scenario
from harness.execution.findings import Finding
from harness.verdict.chance import MEASURING_RUNS, STEADY_RUNS, Tally
from harness.workflows.shared.session import Session

# A slow program gets fewer runs than MEASURING_RUNS, and its reply says how many.
MOST_SECONDS = 120


def failure_rate(session: Session, finding: Finding, scenario: Scenario) -> Tally | None:
    """Counts failures in new runs beside the finding's. None if it seems to fail every time."""
    first = finding.outcomes[scenario.name]
    if not first.ran:
        return None
    once = replace(scenario, repeat=1, controls=())
    job = replace(finding.job, case=replace(finding.job.case, scenarios=(once,)))
    seconds = max(first.duration / max(first.attempts, 1), 0.1)
    most = max(min(MEASURING_RUNS, int(MOST_SECONDS / seconds)), 1)
    tally = Tally()
    for total in (min(STEADY_RUNS, most), most):
        for again in session.run([replace(job) for _ in range(total - tally.runs)], again=True):
            if (outcome := again.outcomes[once.name]).ran:
                tally = tally.after(not outcome.passed)
        if tally.failures == tally.runs and scenario.repeat == 1 and not first.passed:
            return None
    return tally if tally.failures < tally.runs else None
