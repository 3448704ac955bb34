"""Works through jobs: builds environments ahead of the cores, and keeps the cores busy.

Threads only wait for processes. All state changes in the thread that called `run`.
"""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from harness.basics.errors import HarnessError, Interrupted, Unavailable
from harness.corpus.case import WHOLE_FILE, Role, Scenario
from harness.corpus.requirements import name_of
from harness.environments.model import Request
from harness.environments.provider import Lease, Provider
from harness.execution.attempts import Executor, Site
from harness.execution.findings import Finding, Observer
from harness.execution.result_cache import ResultCache
from harness.plan.costs import Costs, Estimate, by_environment, urgency
from harness.plan.jobs import Job
from harness.processes.gpus import Gpu, find_gpus
from harness.verdict.outcome import Ending, Outcome, errored, skipped
from harness.verdict.signatures import vetted

T = TypeVar("T")
PARALLEL_BUILDS = 3
# An environment in use cannot be evicted, so building far ahead would break the disk budget.
SPARE_ENVIRONMENTS = 6


@dataclass(frozen=True)
class Resources:
    """What a schedule works with."""

    environments: Provider
    executor: Executor
    cache: ResultCache
    costs: Costs
    workers: int
    observer: Observer
    stop: threading.Event


@dataclass(eq=False)
class _Group:
    """The jobs that share an environment."""

    wanted: Request | Path
    findings: list[Finding] = field(default_factory=list)
    release: ExitStack = field(default_factory=ExitStack)


@dataclass(frozen=True, eq=False)
class _Task:
    group: _Group
    finding: Finding
    site: Site
    scenario: Scenario
    cost: float


def guarded(work: Callable[[], T]) -> T | Outcome:
    """The one place where exceptions become statuses."""
    try:
        return work()
    except Interrupted:
        raise
    except Unavailable as error:
        return skipped(str(error))
    except HarnessError as error:
        return errored(str(error))
    except Exception as error:
        return errored(f"the harness failed: {type(error).__name__}: {error}")


class Schedule:
    def __init__(
        self, resources: Resources, jobs: Sequence[Job], fresh: bool, confirm_news: bool
    ) -> None:
        self.resources = resources
        self.fresh = fresh
        self.confirm_news = confirm_news
        self.stop = resources.stop
        self.events: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.ended: deque[Finding] = deque()
        self.open: list[_Group] = []
        self.preparing: set[_Group] = set()
        self.ready: list[_Task] = []
        self.running: list[_Task] = []
        self.outstanding: dict[Finding, int] = {}
        self.free_gpus = list(find_gpus()) if any(job.backend == "gpu" for job in jobs) else []
        # Open environments cannot be evicted, and with CUDA each release's take gigabytes.
        at_once = min(resources.workers, 2 * len(self.free_gpus) or resources.workers)
        self.room = at_once + SPARE_ENVIRONMENTS
        self.done = 0
        self.total = sum(len(job.case.scenarios) for job in jobs if job.wanted is not None)
        self.ended.extend(_refused(Finding(job), job.refusal) for job in jobs if job.refusal)
        self.waiting = deque(
            _Group(wanted, [Finding(job) for job in group])
            for wanted, group in by_environment(jobs, resources.costs).items()
        )
        self.estimate = Estimate()
        # As they stood at the start, since a run changes them.
        self.costs = {job: resources.costs.of_job(job) for job in jobs if job.wanted is not None}
        self.estimate.ahead = sum(map(sum, self.costs.values()))

    def run(self) -> Iterator[Finding]:
        """Yields each finding as it ends. When stopped, what was finished, then Interrupted."""
        try:
            while (self.waiting or self.open) and not self.stop.is_set():
                self._start_what_fits()
                self._show_progress()
                yield from self._take_ended()
                self._handle_event()
            yield from self._take_ended()
            if self.waiting or self.open:
                yield from self._salvage()
                raise Interrupted
        finally:
            if self.open:
                self.stop.set()
            for group in self.open:
                group.release.close()

    def _take_ended(self) -> Iterator[Finding]:
        while self.ended:
            yield self.ended.popleft()

    def _handle_event(self) -> None:
        with suppress(queue.Empty):
            self.events.get(timeout=0.2)()

    def _salvage(self) -> Iterator[Finding]:
        while not self.events.empty():
            self._handle_event()
        yield from self._take_ended()
        for finding in self.outstanding:
            if self.confirm_news:
                for scenario in finding.unconfirmed():
                    del finding.outcomes[scenario.name]
            yield finding

    def _start_what_fits(self) -> None:
        while self.waiting and len(self.preparing) < PARALLEL_BUILDS and len(self.open) < self.room:
            group = self.waiting.popleft()
            self.open.append(group)
            self.preparing.add(group)
            self._in_thread(partial(self._prepare, group), partial(self._prepared, group))
        self.ready.sort(key=self._place)
        for task in list(self.ready):
            if len(self.running) >= self.resources.workers:
                break
            needs_gpu = task.site.job.backend == "gpu"
            if needs_gpu and not self.free_gpus:
                continue
            gpu = self.free_gpus.pop() if needs_gpu else None
            self.ready.remove(task)
            self.running.append(task)
            work = partial(self.resources.executor.run, task.site, task.scenario, gpu)
            self._in_thread(work, partial(self._attempted, task, gpu))

    def _in_thread(self, work: Callable[[], T], then: Callable[[T | Outcome], None]) -> None:
        def target() -> None:
            with suppress(Interrupted):
                self.events.put(partial(then, guarded(work)))

        # A daemon, so that a stalled download cannot hold up Ctrl-C.
        threading.Thread(target=target, daemon=True).start()

    def _prepare(self, group: _Group) -> Lease:
        lease = group.release.enter_context(self.resources.environments.lease(group.wanted))
        for finding in group.findings:
            job, environment = finding.job, lease.environment
            finding.environment, finding.request = environment, lease.request
            finding.device = "cpu" if job.backend == "cpu" else find_gpus()[0].name
            for scenario in job.case.scenarios:
                if scenario.unreachable:
                    finding.outcomes[scenario.name] = skipped(scenario.unreachable)
                elif not scenario.requires.holds(finding.where):
                    finding.outcomes[scenario.name] = skipped(f"requires {scenario.requires.text}")
                elif not self.fresh and (
                    hit := self.resources.cache.get(job, scenario, environment)
                ):
                    finding.outcomes[scenario.name] = vetted(scenario.known_failures, hit)
            if finding.due:
                # Done here to keep the cores for scenarios; a failure comes up again in each.
                guarded(partial(self.resources.executor.get_ready, Site(job, lease)))
        return lease

    def _prepared(self, group: _Group, lease: Lease | Outcome) -> None:
        self.preparing.remove(group)
        for finding in list(group.findings):
            self.estimate.ahead -= sum(self.costs[finding.job])
            if isinstance(lease, Outcome):
                self.done += len(finding.job.case.scenarios)
                self._end(group, _refused(finding, lease))
            else:
                self.done += len(finding.outcomes)
                self._advance(group, finding, Site(finding.job, lease))

    def _attempted(self, task: _Task, gpu: Gpu | None, outcome: Outcome) -> None:
        self.running.remove(task)
        self.estimate.ran(task.cost, outcome.duration)
        finding, scenario, job = task.finding, task.scenario, task.site.job
        if gpu:
            self.free_gpus.append(gpu)
            finding.device = gpu.name
        if scenario.name in finding.outcomes:
            finding.confirm(scenario, outcome)
        else:
            finding.outcomes[scenario.name] = outcome
            self.done += 1
            self._spare_the_others(task, outcome)
        if outcome.ran and job.mode == "run":
            self.resources.costs.record(
                job.case.id, scenario.name, job.column.name, outcome.duration
            )
        environment = task.site.lease.environment
        self.resources.cache.put(job, scenario, environment, finding.outcomes[scenario.name])
        self.outstanding[finding] -= 1
        if not self.outstanding[finding]:
            self._advance(task.group, finding, task.site)

    def _spare_the_others(self, task: _Task, outcome: Outcome) -> None:
        """Once a user's file has twice failed to load in one way, its other tests need not try."""
        finding = task.finding
        if not finding.job.case.plain or not _failed_to_load(task.scenario.name, outcome):
            return
        alike = [
            name
            for name, other in finding.outcomes.items()
            if _failed_to_load(name, other) and other.detail == outcome.detail
        ]
        if len(alike) < 2:
            return
        for other in [each for each in self.ready if each.finding is finding]:
            if other.scenario.name != WHOLE_FILE:
                self.ready.remove(other)
                self.estimate.ahead -= other.cost
                self.outstanding[finding] -= 1
                self.done += 1
                finding.outcomes[other.scenario.name] = replace(outcome, duration=0.0)

    def _advance(self, group: _Group, finding: Finding, site: Site) -> None:
        """Queue the job's first runs, else its second runs, else end it."""
        job = finding.job
        scenarios = finding.due
        if not scenarios and self.confirm_news:
            scenarios = finding.unconfirmed()
            # A control's second run may mask the others.
            scenarios = [s for s in scenarios if s.role is Role.CONTROL] or scenarios
        if not scenarios:
            self.total -= len(job.case.scenarios) - len(finding.outcomes)
            self._end(group, finding)
            return
        self.outstanding[finding] = len(scenarios)
        for scenario in scenarios:
            cost = self.resources.costs.of(job.case.id, scenario.name, job.column.name)
            self.estimate.ahead += cost
            self.ready.append(_Task(group, finding, site, scenario, cost))

    def _end(self, group: _Group, finding: Finding) -> None:
        self.outstanding.pop(finding, None)
        self.ended.append(finding)
        group.findings.remove(finding)
        if not group.findings:
            group.release.close()
            self.open.remove(group)

    def _place(self, task: _Task) -> tuple[bool, int, float]:
        """An environment is finished before the next, unless nothing waits for its room."""
        is_later, seconds = urgency(task.site.job, task.cost)
        return is_later, self.open.index(task.group) if self.waiting else 0, seconds

    def _show_progress(self) -> None:
        labels = [
            f"{t.site.job.case.id} {t.scenario.name} on {t.site.job.column.name}"
            for t in self.running
        ]
        labels += sorted({_building(group) for group in self.preparing})
        self.resources.observer.update(self.done, self.total, labels, self.estimate.seconds_left())


def _failed_to_load(scenario: str, outcome: Outcome) -> bool:
    is_a_test = scenario != WHOLE_FILE
    return is_a_test and outcome.ending is Ending.RAISED and outcome.phase == "loading"


def _building(group: _Group) -> str:
    column, wanted = group.findings[0].job.column.name, group.wanted
    if isinstance(wanted, Path):
        return f"reading {column}"
    names = [f"jax {wanted.jax}"] if wanted.jax else []
    if wanted.cuda:
        names.append("CUDA")
    names += sorted({*map(name_of, wanted.requirements)} - {"jax"})
    return f"downloading and installing {', '.join(names)} for {column}"


def _refused(finding: Finding, refusal: Outcome) -> Finding:
    finding.outcomes = {scenario.name: refusal for scenario in finding.job.case.scenarios}
    return finding
