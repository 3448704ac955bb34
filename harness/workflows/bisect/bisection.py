"""Runs the searches of a case's scenarios along a line, and explains each change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from harness.corpus.case import Scenario
from harness.environments.resolver import JAX_WHEELS
from harness.execution.findings import Finding
from harness.plan.jobs import Job
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.verdict.timing import Pace, Ratio, Timing
from harness.workflows.bisect.commits import Commits
from harness.workflows.bisect.releases import Candidates
from harness.workflows.bisect.repository import Commit
from harness.workflows.bisect.search import BisectSearch
from harness.workflows.shared.compare_mode import OUTPUT, TIME, Comparing
from harness.workflows.shared.session import Session

Cause = Literal["this", "others", "unknown"]
# A wrong number or a slowdown often lasts for one release, and most reports are of a recent one.
NEWEST_SAMPLES = 8
# How often a point runs before it is compared: to find noise, or to have a median.
FIRST_RUNS = {"": 1, OUTPUT: 2, TIME: 3}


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
    # With --compare time, where both sides pass.
    ratio: Ratio | None = None


@dataclass(frozen=True)
class TimingDoubt:
    """A stretch over which the timings could not tell whether a scenario's pace changed."""

    scenario: str
    first: str
    last: str
    is_one_step: bool = False
    was_busy: bool = False
    # The ends differ by the factor, though no step between them does.
    is_gradual: bool = False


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
        self.doubts: list[TimingDoubt] = []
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
        if self._comparing.by == TIME:
            self.doubts += filter(None, map(self._doubt_of, self.searches))

    def _try(self, names: Mapping[int, Sequence[str]]) -> None:
        if self._comparing.by == TIME:
            # Untimed, since it builds the environments and compiles their modules.
            self._run(names, again=False)
        for turn in range(FIRST_RUNS[self._comparing.by]):
            self._test(names, again=bool(turn) or self._comparing.by == TIME)
            names = {p: some for p, some in names.items() if self.findings[p].environment}

    def _test(self, names: Mapping[int, Sequence[str]], *, again: bool) -> None:
        """Runs each point's scenarios: all at once, or one by one where they are timed."""
        if self._comparing.by == TIME:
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
        if self._comparing.by == TIME and state.status is Status.PASSED and not state.measure:
            return Behaviour(Status.SKIPPED, detail="it printed no number that --metric finds")
        return state

    def _timed(self, name: str, before: int, after: int) -> Transition | None:
        """A change of time stands only if new runs of its two sides, in turns, bear it out."""
        states = self.searches[name].states
        if self._comparing.by != TIME or not states[before].is_alike(states[after]):
            return self._explain(name, before, after)
        ratio = self._comparing.ratio(self._session, self._job(before), self._job(after), name)
        if ratio and ratio.pace in (Pace.SLOWER, Pace.FASTER):
            return replace(self._explain(name, before, after), ratio=ratio)
        ends = self.line.labels[before], self.line.labels[after]
        if not ratio or ratio.pace is Pace.UNKNOWN:
            was_busy = ratio is not None and ratio.was_busy
            self.doubts.append(TimingDoubt(name, *ends, is_one_step=True, was_busy=was_busy))
        return None

    def _doubt_of(self, name: str) -> TimingDoubt | None:
        """Where no step was found, "no change" needs all the timings to lie close together."""
        states, labels = self.searches[name].states, self.line.labels
        timings = {p: s.measure for p, s in states.items() if isinstance(s.measure, Timing)}
        if not timings or any(change.scenario == name for change in self.changes):
            return None
        ends = (pick(timings, key=lambda point: timings[point].median) for pick in (min, max))
        first, last = sorted(ends)
        if first == last or Ratio(timings[first], timings[last]).pace is Pace.SAME:
            return None
        ratio = self._comparing.ratio(self._session, self._job(first), self._job(last), name)
        if ratio and ratio.pace is Pace.SAME:
            return None
        is_gradual = ratio is not None and ratio.pace is not Pace.UNKNOWN
        return TimingDoubt(name, labels[first], labels[last], is_gradual=is_gradual)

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
            state, states = self._state(crossed, name), self.searches[name].states
            reruns = FIRST_RUNS[self._comparing.by] if self._comparing.by else 0
            for _ in range(reruns):
                [rerun] = self._session.run([job.only([name])], again=True)
                state = state.joined(
                    self._state(replace(crossed, outcomes=crossed.outcomes | rerun.outcomes), name)
                )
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
        if self.searches[name].is_unsteady or self._comparing.by == TIME:
            return change

        def acts_like(job: Job, among: int, moving: set[str]) -> int | None:
            """The side whose outcome the job has. None if more moved than was meant to."""
            case = replace(job.case, scenarios=job.case.with_controls([name]))
            [crossed] = self._session.run([replace(job, case=case)])
            own = self._own_packages(crossed) if crossed.environment else ()
            if set(crossed.moved_since(self.findings[among])) - {*own, *moving}:
                return None
            state = self._state(crossed, name)
            return next((p for p in (change.before, change.after) if states[p].agrees(state)), None)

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
