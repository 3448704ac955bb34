"""--compare: tells outcomes apart by what they printed, their time, or their memory."""

import re
from dataclasses import dataclass, replace

from harness.basics.errors import InputError
from harness.corpus.case import Scenario
from harness.corpus.fields import parse_pattern
from harness.execution.findings import Finding
from harness.plan.jobs import Job
from harness.plan.overrides import parse_flag
from harness.processes.fair_timeout import LoadMeter
from harness.verdict.behaviour import Behaviour
from harness.verdict.outcome import Outcome
from harness.verdict.printed import Printout
from harness.verdict.timing import Ratio, Timing, memory_of, timing_of
from harness.workflows.shared.session import Session

OUTPUT, TIME, MEMORY = "output", "time", "memory"
# How often each side of a ratio is measured. Memory scatters far less than time.
TURNS, MEMORY_TURNS = 7, 3


@dataclass(frozen=True)
class Comparing:
    # OUTPUT, TIME, MEMORY, or empty where only the way of ending counts.
    by: str = ""
    metric: str = ""
    factor: float = 2.0

    @classmethod
    def from_flags(cls, by: str | None, metric: str | None, factor: float | None) -> "Comparing":
        if by == MEMORY and metric is not None:
            raise InputError("--metric is for a printed number; use it with --compare time.")
        if by not in (TIME, MEMORY) and (metric is not None or factor is not None):
            raise InputError("--metric and --factor are for timings; add --compare time.")
        if (
            metric is not None
            and not re.compile(parse_flag("--metric", parse_pattern, metric)).groups
        ):
            raise InputError(
                "--metric: it has no group for the number; write one like 'took (\\S+)'."
            )
        if factor is not None and not 1 < factor < 1e9:
            raise InputError(f"--factor: {factor:g} is no slowdown; give a number above 1, like 2.")
        return cls(by or "", metric or "", factor or cls.factor)

    @property
    def is_by_amount(self) -> bool:
        """Whether it takes ratios, of time or of memory."""
        return self.by in (TIME, MEMORY)

    def amount(self, outcome: Outcome) -> Timing | None:
        """A run's time or its memory; None if it gave none."""
        if self.by == MEMORY:
            return memory_of(outcome, self.factor)
        return timing_of(outcome, self.metric, self.factor)

    def state(self, finding: Finding, scenario: Scenario) -> Behaviour:
        state, outcome = finding.state(scenario), finding.outcomes[scenario.name]
        if self.by == OUTPUT and state.is_evidence:
            return replace(state, measure=Printout.of(outcome.results))
        if self.is_by_amount and outcome.passed:
            return replace(state, measure=self.amount(outcome))
        return state

    def ratio(self, session: Session, before: Job, after: Job, name: str) -> Ratio | None:
        """The two take turns, alone, so that a machine that drifts slows both alike.

        Both have run before, and so are warm. None if a run fails or gives no time.
        """
        jobs, meter = (before.only([name]), after.only([name])), LoadMeter()
        timings: dict[int, Timing] = {}
        for turn in range(MEMORY_TURNS if self.by == MEMORY else TURNS):
            order = (0, 1) if turn % 2 else (1, 0)
            for side in order:
                [finding] = session.run([jobs[side]], again=True)
                timing = self.state(finding, jobs[side].case.scenarios[0]).measure
                if not isinstance(timing, Timing):
                    return None
                timings[side] = timings[side].joined(timing) if side in timings else timing
        return Ratio(timings[0], timings[1], self.by == TIME and meter.was_busy)
