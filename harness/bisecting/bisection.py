"""Runs the searches of a case's scenarios along a line, and explains each change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from harness.bisecting.lines import Line
from harness.bisecting.search import Search
from harness.corpus.case import Rule, Scenario
from harness.corpus.conditions import ALWAYS, parse_when
from harness.environments.model import Request
from harness.environments.resolver import JAX_WHEELS
from harness.execution.findings import Finding
from harness.plan.jobs import Job, with_sources
from harness.session import Session

Cause = Literal["this", "others", "unknown"]


@dataclass(frozen=True)
class Change:
    scenario: str
    before: int
    after: int
    also_changed: Mapping[str, Sequence[str | None]]
    # Whether the line's own package makes the change, or what moved beside it.
    cause: Cause


class Bisection:
    def __init__(
        self,
        session: Session,
        line: Line,
        scenarios: Sequence[Scenario],
        fresh: bool,
        quick: bool = False,
    ) -> None:
        self.line = line
        self.scenarios = {scenario.name: scenario for scenario in scenarios}
        size, samples = len(line.labels), line.few_samples if quick else line.samples
        self.searches = {name: Search(size, samples, quick) for name in self.scenarios}
        self.changes: list[Change] = []
        self._session = session
        self._fresh = fresh
        self._findings: dict[int, Finding] = {}
        self._jobs: dict[int, list[Job]] = {}

    def run(self) -> None:
        while True:
            if not self._test({n: s.to_try() for n, s in self.searches.items()}, self._fresh):
                again = {name: search.to_confirm() for name, search in self.searches.items()}
                if not self._test(again, fresh=True):
                    break
        changes = [(*pair, name) for name, s in self.searches.items() for pair in s.changes()]
        self.changes = [
            self._explain(name, before, after) for before, after, name in sorted(changes)
        ]

    @property
    def tested(self) -> list[int]:
        return sorted({point for search in self.searches.values() for point in search.evidence})

    @property
    def tried(self) -> list[int]:
        return sorted(self._findings)

    def rules(self, name: str) -> list[Rule]:
        """`known_failures` for what was seen. A side on which no change was seen is left open."""
        search, labels, package = self.searches[name], self.line.labels, self.line.package
        evidence = [] if search.gave_up else search.evidence
        spans = [list(span) for _, span in groupby(evidence, search.states.__getitem__)]
        rules = []
        for n, span in enumerate(spans):
            bounds = [f"{package}>={labels[span[0]]}"] if n else []
            if n + 1 < len(spans):
                is_sharp = spans[n + 1][0] == span[-1] + 1
                last = f"<{labels[span[-1] + 1]}" if is_sharp else f"<={labels[span[-1]]}"
                bounds.append(package + last)
            if signature := search.states[span[0]].signature:
                when = parse_when(" and ".join(bounds)) if bounds else ALWAYS
                rules.append(replace(signature, when=when))
        return rules

    def _test(self, wanted: Mapping[str, set[int]], fresh: bool) -> bool:
        """Runs each scenario at its points, all at once. False if there were none."""
        points = sorted(set().union(*wanted.values()))
        names = {point: [name for name in wanted if point in wanted[name]] for point in points}
        self._jobs |= {p: list(self.line.jobs(p)) for p in points if p not in self._jobs}
        remaining = points
        while remaining:
            jobs = [_alone(self._jobs[point][0], names[point]) for point in remaining]
            findings = dict(zip(remaining, self._session.findings(jobs, fresh=fresh), strict=True))
            self._findings |= findings
            remaining = [p for p in remaining if not findings[p].environment and self._jobs[p][1:]]
            for point in remaining:
                del self._jobs[point][0]
        self._run_controls(names, fresh)
        for point in points:
            for name in names[point]:
                state = self._findings[point].state(self.scenarios[name])
                self.searches[name].record(point, state)
                label = self.line.labels[point][:12]
                self._session.progress.say(f"{self.line.package} {label}: {name} {state.status}")
        return bool(points)

    def _run_controls(self, names: Mapping[int, Sequence[str]], fresh: bool) -> None:
        """A pass needs no control, so these run only where their scenario failed."""
        jobs = {}
        for point, tried in names.items():
            outcomes = self._findings[point].outcomes
            failed = [name for name in tried if not outcomes[name].passed and outcomes[name].ran]
            controls = {control for name in failed for control in self.scenarios[name].controls}
            if missing := controls - set(outcomes):
                jobs[point] = _alone(self._jobs[point][0], missing)
        findings = self._session.findings(list(jobs.values()), fresh=fresh) if jobs else []
        for point, finding in zip(jobs, findings, strict=True):
            self._findings[point].outcomes |= finding.outcomes

    def _explain(self, name: str, before: int, after: int) -> Change:
        older, newer = self._findings[before], self._findings[after]
        own = JAX_WHEELS if self.line.package == "jax" else self._own_packages(newer)
        moved = newer.moved_since(older)
        others = {package: versions for package, versions in moved.items() if package not in own}
        cause: Cause = "unknown" if others else "this"
        pins = [
            f"{package}=={now}" for package, (_, now) in moved.items() if package in own and now
        ]
        if others and pins and self.line.package != "commit":
            # The newer release among the older one's companions tells the two apart.
            job = _narrowed(with_sources(self._jobs[before][0], pins), [name])
            (crossed,) = self._session.findings([job], fresh=self._fresh)
            state, states = crossed.state(self.scenarios[name]), self.searches[name].states
            if state == states[before]:
                cause = "others"
            elif state == states[after] and set(crossed.moved_since(older)) <= set(own):
                cause = "this"
        return Change(name, before, after, others, cause)

    def _own_packages(self, finding: Finding) -> Sequence[str]:
        request = finding.job.wanted
        if self.line.package != "commit" or not isinstance(request, Request):
            return [self.line.package]
        resolver = self._session.provider.resolver
        return [resolver.sources_of(request, resolver.resolve(request).python)[-1].name]


def _narrowed(job: Job, names: Sequence[str]) -> Job:
    return replace(job, case=replace(job.case, scenarios=job.case.with_controls(names)))


def _alone(job: Job, names: Collection[str]) -> Job:
    """Just these scenarios, without their controls."""
    scenarios = tuple(replace(s, controls=()) for s in job.case.scenarios if s.name in names)
    return replace(job, case=replace(job.case, scenarios=scenarios))
