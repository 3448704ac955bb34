"""What one job has shown so far, and which of it still needs a second run."""

from dataclasses import dataclass, field, replace

from harness.corpus.case import Scenario
from harness.corpus.conditions import Facts
from harness.environments.model import Environment
from harness.plan.jobs import Job
from harness.verdict.judging import Verdict, judge
from harness.verdict.outcome import Outcome


@dataclass(eq=False)
class Finding:
    job: Job
    environment: Environment | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    device: str = ""

    @property
    def facts(self) -> Facts:
        backend = self.job.backend
        return self.environment.facts(backend) if self.environment else Facts({}, backend=backend)

    @property
    def judged(self) -> list[Scenario]:
        """The scenarios that have a verdict: all of them, unless the run was interrupted."""
        return [
            scenario
            for scenario in self.job.case.scenarios
            if all(name in self.outcomes for name in (scenario.name, *scenario.controls))
        ]

    def verdict(self, scenario: Scenario) -> Verdict:
        return judge(scenario, self.outcomes, self.facts, plain=self.job.case.plain)

    def unconfirmed(self) -> list[Scenario]:
        return [
            scenario
            for scenario in self.judged
            if self.verdict(scenario).news and not self.outcomes[scenario.name].confirmed
        ]

    def confirm(self, scenario: Scenario, second: Outcome) -> None:
        """News stands only if a second run brings the same. Otherwise the failure seen stands."""
        first, first_news = self.outcomes[scenario.name], self.verdict(scenario).news
        self.outcomes[scenario.name] = second
        if not second.ran:
            return
        if self.verdict(scenario).news == first_news:
            kept, note = replace(second, confirmed=True), ""
        else:
            kept, other = (first, second) if second.passed else (second, first)
            kept = replace(kept, unstable=True, cached=False)
            note = f" (unstable: another run gave {other.detail or 'a pass'})"
        self.outcomes[scenario.name] = replace(
            kept,
            detail=kept.detail + note,
            attempts=first.attempts + second.attempts,
            failures=first.failures + second.failures,
        )
