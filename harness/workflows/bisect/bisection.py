"""Runs the searches of a case's scenarios along a line, and explains each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from harness.corpus.case import Scenario
from harness.environments.resolver import JAX_WHEELS
from harness.execution.findings import Finding
from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour
from harness.verdict.printed import Printout
from harness.verdict.status import Status
from harness.verdict.timing import Obstacle, Pace, Ratio, Timing
from harness.workflows.bisect.commits import Commits
from harness.workflows.bisect.releases import Candidates
from harness.workflows.bisect.repository import Commit
from harness.workflows.bisect.search import BisectSearch
from harness.workflows.shared.compare_mode import MEMORY, OUTPUT, TIME, Comparing
from harness.workflows.shared.session import Session

Cause = Literal["this", "others", "unknown"]
# A wrong number or a slowdown often lasts for one release, and most reports are of a recent one.
NEWEST_SAMPLES = 8
# How often a point runs before it is compared: to find noise, or to have a median.
FIRST_RUNS = {"": 1, OUTPUT: 2, TIME: 3, MEMORY: 2}


@dataclass(frozen=True)
class Transition:
    scenario: str
    before: int
    after: int
    also_changed: Mapping[str, Sequence[str | None]]
    # Whether the line's own package makes the change, or what moved beside it.
    cause: Cause
    # The later side, where the line is of commits.
    commit: Commit | None = None
    # The two releases of jaxlib, where that alone makes a change between two commits.
    jaxlib: tuple[str, str] | None = None
    # With --compare time or memory, where both sides pass.
    ratio: Ratio | None = None


@dataclass(frozen=True)
class Doubt:
    """A stretch over which --compare could not tell whether a scenario changed."""

    scenario: str
    first: str
    last: str
    obstacle: Obstacle
    is_one_step: bool = False


class Bisection:
    def __init__(
        self,
        session: Session,
        line: Candidates,
        scenarios: Sequence[Scenario],
        quick: bool,
        comparing: Comparing,
    ) -> None:
        self.line = line
        self.scenarios = {scenario.name: scenario for scenario in scenarios}
        size, samples = len(line.labels), line.few_samples if quick else line.samples
        if comparing.by and not quick and not isinstance(line, Commits):
            samples = sorted({*samples, *range(max(size - NEWEST_SAMPLES, 0), size)})
        self.searches = {name: BisectSearch(size, samples, quick) for name in self.scenarios}
        self.changes: list[Transition] = []
        # By point, the outcomes of all that ran there.
        self.findings: dict[int, Finding] = {}
        # The runs of a newer release among an older one's companions.
        self.crossed: list[Finding] = []
        self.doubts: list[Doubt] = []
        self._comparing = comparing
        self._session = session
        self._job = cache(line.job)

    def run(self) -> None:
        while True:
            if new := _by_point({name: s.to_try() for name, s in self.searches.items()}):
                self._try(new)
            elif sides := _by_point({name: s.to_confirm() for name, s in self.searches.items()}):
                self._test(sides, again=True)
            else:
                break
        changes = [(*pair, name) for name, s in self.searches.items() for pair in s.changes()]
        explained = (self._timed(name, before, after) for before, after, name in sorted(changes))
        self.changes = [change for change in explained if change]
        if self._comparing.is_by_amount:
            self.doubts += filter(None, map(self._doubt_of_time, self.searches))
        if self._comparing.by == OUTPUT:
            self.doubts += filter(None, map(self._doubt_of_output, self.searches))

    def _try(self, names: Mapping[int, Sequence[str]]) -> None:
        if self._comparing.is_by_amount:
            # Untimed, since it builds the environments and compiles their modules.
            self._run(names, again=False)
        for turn in range(FIRST_RUNS[self._comparing.by]):
            self._test(names, again=bool(turn) or self._comparing.is_by_amount)
            names = {p: some for p, some in names.items() if self.findings[p].environment}

    def _test(self, names: Mapping[int, Sequence[str]], *, again: bool) -> None:
        """Runs each point's scenarios: all at once, or one by one where they are timed."""
        if self._comparing.is_by_amount:
            for point, some in names.items():
                for name in some:
                    self._run({point: [name]}, again)
        else:
            self._run(names, again)
        self._run({point: self._controls_due(point, some) for point, some in names.items()}, again)
        for point, some in names.items():
            for name in some:
                state = self._state(self.findings[point], name)
                self.searches[name].record(point, state)
                run = self.searches[name].tallies[point].runs
                where = f"{self.line.package} {self.line.labels[point][:12]}"
                again_text = f" (run {run})" if run > 1 else ""
                self._session.observer.note(f"{where}: {name} {state.status}{again_text}")

    def _state(self, finding: Finding, name: str) -> Behaviour:
        state = self._comparing.state(finding, self.scenarios[name])
        if self._comparing.is_by_amount and state.status is Status.PASSED and not state.measure:
            if self._comparing.by == MEMORY:
                return Behaviour(Status.SKIPPED, detail="its memory was not measured")
            return Behaviour(Status.SKIPPED, detail="it printed no number that --metric finds")
        return state

    def _measured_again(self, first: Finding, name: str) -> Behaviour:
        """Its state. With --compare, further runs show what wavers."""
        state = self._state(first, name)
        for _ in range(FIRST_RUNS[self._comparing.by] if self._comparing.by else 0):
            [rerun] = self._session.run([first.job.only([name])], again=True)
            again = replace(first, outcomes=first.outcomes | rerun.outcomes)
            state = state.joined(self._state(again, name))
        return state

    def _timed(self, name: str, before: int, after: int) -> Transition | None:
        """A change of time stands only if new runs of its two sides, in turns, bear it out."""
        states = self.searches[name].states
        if not self._comparing.is_by_amount or not states[before].is_alike(states[after]):
            return self._explain(name, before, after)
        ratio = self._comparing.ratio(self._session, self._job(before), self._job(after), name)
        if ratio and ratio.pace in (Pace.SLOWER, Pace.FASTER):
            return replace(self._explain(name, before, after), ratio=ratio)
        ends = self.line.labels[before], self.line.labels[after]
        if not ratio or ratio.pace is Pace.UNKNOWN:
            obstacle = ratio.obstacle if ratio else Obstacle.NO_TIME
            self.doubts.append(Doubt(name, *ends, obstacle, is_one_step=True))
        return None

    def _doubt_of_time(self, name: str) -> Doubt | None:
        """Where no step was found, "no change" needs all the timings to lie close together."""
        states, labels = self.searches[name].states, self.line.labels
        timings = {p: s.measure for p, s in states.items() if isinstance(s.measure, Timing)}
        answered = {each.scenario for each in self.changes} | {d.scenario for d in self.doubts}
        if len(timings) < 2 or name in answered:
            return None
        if len({timing.clock for timing in timings.values()}) > 1:
            return Doubt(name, labels[min(timings)], labels[max(timings)], Obstacle.TWO_CLOCKS)
        by_time = sorted(timings, key=lambda point: (timings[point].median, point))
        first, last = sorted((by_time[0], by_time[-1]))
        if Ratio(timings[first], timings[last]).pace is Pace.SAME:
            return None
        ratio = self._comparing.ratio(self._session, self._job(first), self._job(last), name)
        if ratio is None:
            return Doubt(name, labels[first], labels[last], Obstacle.NO_TIME)
        if ratio.pace is Pace.SAME:
            return None
        obstacle = ratio.obstacle if ratio.pace is Pace.UNKNOWN else Obstacle.GRADUAL_TIME
        return Doubt(name, labels[first], labels[last], obstacle)

    def _doubt_of_output(self, name: str) -> Doubt | None:
        """Where no step was found, "no change" needs values that were compared, end to end."""
        search, labels = self.searches[name], self.line.labels
        measures = (search.states[point].measure for point in search.evidence)
        printouts = [each for each in measures if isinstance(each, Printout)]
        if len(printouts) < 2 or any(change.scenario == name for change in self.changes):
            return None
        ends = labels[search.evidence[0]], labels[search.evidence[-1]]
        if not all(before.compared(after).is_telling for before, after in pairwise(printouts)):
            return Doubt(name, *ends, Obstacle.NO_STEADY_VALUE)
        if not printouts[0].agrees(printouts[-1]):
            return Doubt(name, *ends, Obstacle.GRADUAL_OUTPUT)
        return None

    def _controls_due(self, point: int, names: Sequence[str]) -> list[str]:
        """A pass needs no control, so these run only where their scenario failed."""
        outcomes = self.findings[point].outcomes
        failed = [name for name in names if outcomes[name].ran and not outcomes[name].passed]
        return [c for name in failed for c in self.scenarios[name].controls if c not in names]

    def _run(self, names: Mapping[int, Sequence[str]], again: bool) -> None:
        jobs = {point: self._job(point).only(some) for point, some in names.items() if some}
        found = self._session.run(list(jobs.values()), again=again) if jobs else []
        for point, finding in zip(jobs, found, strict=True):
            before = self.findings[point].outcomes if point in self.findings else {}
            outcomes = before | finding.outcomes
            self.findings[point] = replace(finding, job=self._job(point), outcomes=outcomes)

    def _explain(self, name: str, before: int, after: int) -> Transition:
        older, newer = self.findings[before], self.findings[after]
        own = self._own_packages(newer)
        moved = newer.moved_since(older)
        others = {package: versions for package, versions in moved.items() if package not in own}
        cause: Cause = "unknown" if others else "this"
        if isinstance(self.line, Commits):
            commit = self.line.repository.describe(self.line.labels[after], "".join(own))
            change = Transition(name, before, after, others, cause, commit)
            return self._crossed_commits(self.line, change) if others else change
        pins = [
            f"{package}=={now}" for package, (_, now) in moved.items() if package in own and now
        ]
        if others and pins:
            # The newer release among the older one's companions tells the two apart.
            case = replace(older.job.case, scenarios=older.job.case.with_controls([name]))
            job = replace(older.job, case=case, wanted=older.request).with_sources(pins)
            [crossed] = self._session.run([job])
            self.crossed.append(crossed)
            state, states = self._measured_again(crossed, name), self.searches[name].states
            like_older, like_newer = state.agrees(states[before]), state.agrees(states[after])
            if self.searches[name].is_unsteady or (like_older and like_newer):
                # One run of a flaky scenario tells nothing.
                cause = "unknown"
            elif like_older:
                cause = "others"
            elif like_newer and set(crossed.moved_since(older)) <= set(own):
                cause = "this"
        return Transition(name, before, after, others, cause)

    def _crossed_commits(self, line: Commits, change: Transition) -> Transition:
        """Runs each of the two commits among the other's companions."""
        name, states = change.scenario, self.searches[change.scenario].states
        if self.searches[name].is_unsteady or self._comparing.is_by_amount:
            return change

        def acts_like(job: Job, among: int, moving: set[str]) -> int | None:
            """The side whose outcome the job has. None if more moved than was meant to."""
            case = replace(job.case, scenarios=job.case.with_controls([name]))
            [crossed] = self._session.run([replace(job, case=case)])
            own = self._own_packages(crossed) if crossed.environment else ()
            if set(crossed.moved_since(self.findings[among])) - {*own, *moving}:
                return None
            state = self._measured_again(crossed, name)
            alike = [p for p in (change.before, change.after) if states[p].agrees(state)]
            return alike[0] if len(alike) == 1 else None

        newer = line.job(change.after, among=change.before)
        side = acts_like(newer, change.before, set())
        if side == change.after:
            return replace(change, cause="this")
        old, new = change.also_changed.get("jaxlib", (None, None))
        if old and new:
            job = (newer if side == change.before else line.job(change.before)).with_sources(
                [f"jaxlib=={new}"]
            )
            if acts_like(job, change.before, {"jaxlib"}) == change.after:
                return replace(change, cause="others", jaxlib=(old, new))
        if side == change.before:
            return replace(change, cause="others")
        side = acts_like(line.job(change.before, among=change.after), change.after, set())
        if side is None:
            return change
        return replace(change, cause="this" if side == change.before else "others")

    def _own_packages(self, finding: Finding) -> Sequence[str]:
        if isinstance(self.line, Commits) and finding.request:
            return self._session.environments.packages_of_sources(finding.request)[-1:]
        return JAX_WHEELS if self.line.package == "jax" else [self.line.package]


def _by_point(wanted: Mapping[str, set[int]]) -> dict[int, list[str]]:
    points = sorted(set().union(*wanted.values()))
    return {point: [name for name in wanted if point in wanted[name]] for point in points}
