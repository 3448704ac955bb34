"""What the engine gives back: a finding for each job, and word of its progress."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from harness.corpus.case import Role, Scenario
from harness.corpus.conditions import Coordinates
from harness.environments.model import Environment, Request
from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour, behaviour_of
from harness.verdict.judging import Verdict, judge
from harness.verdict.outcome import Outcome
from harness.verdict.status import News


@dataclass(eq=False)
class Finding:
    job: Job
    environment: Environment | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    device: str = ""
    # What the environment was built from: the job's request, or its fallback.
    request: Request | None = None

    @property
    def where(self) -> Coordinates:
        backend = self.job.backend
        return (
            self.environment.where(backend)
            if self.environment
            else Coordinates({}, backend=backend)
        )

    @property
    def judged(self) -> list[Scenario]:
        """The scenarios that have a verdict: all that were due, unless the run was interrupted."""
        return [
            scenario
            for scenario in self.job.case.scenarios
            if all(name in self.outcomes for name in (scenario.name, *self._needs(scenario)))
        ]

    @property
    def due(self) -> list[Scenario]:
        """The scenarios that have yet to run, as far as the outcomes so far tell."""
        scenarios = self.job.case.scenarios
        missing = [each for each in scenarios if each.name not in self.outcomes]
        if not self.job.defers_controls:
            return missing
        needed = {name for each in scenarios for name in self._needs(each)}
        return [each for each in missing if each.role is not Role.CONTROL or each.name in needed]

    def _needs(self, scenario: Scenario) -> Sequence[str]:
        """The controls that its verdict waits for."""
        outcome = self.outcomes.get(scenario.name)
        has_failed = outcome is not None and outcome.ran and not outcome.passed
        return scenario.controls if has_failed or not self.job.defers_controls else ()

    def verdict(self, scenario: Scenario) -> Verdict:
        verdict = judge(scenario, self.outcomes, self.where, plain=self.job.case.plain)
        is_first = verdict.news and self.job.is_first_observation
        return replace(verdict, news=News.FIRST) if is_first else verdict

    def state(self, scenario: Scenario) -> Behaviour:
        return behaviour_of(scenario, self.outcomes[scenario.name], self.verdict(scenario).status)

    def moved_since(self, earlier: "Finding") -> dict[str, list[str | None]]:
        """Python and each package that differs, as [earlier, now]; None where it is absent."""
        before, after = earlier._versions(), self._versions()
        names = sorted(before.keys() | after.keys()) if before and after else []
        return {n: [before.get(n), after.get(n)] for n in names if before.get(n) != after.get(n)}

    def _versions(self) -> dict[str, str]:
        if self.environment is None:
            return {}
        versions = {**self.environment.packages, "python": self.environment.python_version}
        for name, commit in self.environment.commits.items():
            versions[name] += f" ({commit[:10]})"
        return versions

    def unconfirmed(self) -> list[Scenario]:
        """The scenarios with news that no second run has borne out yet."""
        return [
            scenario
            for scenario in self.judged
            if self.verdict(scenario).news and not self.outcomes[scenario.name].confirmed
        ]

    def confirm(self, scenario: Scenario, second: Outcome) -> None:
        """Takes in a second run. News stands if it brings the same; else the failure stands."""
        first, first_news = self.outcomes[scenario.name], self.verdict(scenario).news
        self.outcomes[scenario.name] = second
        if not second.ran:
            return
        # A failure after a pass differs whatever its controls, which may not have run yet.
        if scenario in self.judged and self.verdict(scenario).news == first_news:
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


class Observer:
    """Ignores everything. A command passes a subclass that shows it."""

    def update(
        self, done: int, total: int, running: Sequence[str], seconds_left: float | None
    ) -> None:
        """Tells how many scenarios of the engine's jobs are done, and what runs now."""

    def finished(self, finding: Finding) -> None:
        """One job has ended."""

    def idle(self) -> None:
        """The engine has nothing more to run for now."""

    def note(self, sentence: str) -> None:
        """A workflow has taken a step that is worth a line."""
