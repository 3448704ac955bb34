"""The one door to running anything: jobs go in, and a finding for each comes out."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from harness.basics.caching import Shelf
from harness.environments.provider import Provider
from harness.execution.attempts import Executor
from harness.execution.findings import Finding, Observer
from harness.execution.result_cache import ResultCache
from harness.execution.schedule import Resources, Schedule
from harness.plan.costs import Costs
from harness.plan.jobs import Job
from harness.processes.supervisor import Supervisor


class Engine:
    def __init__(
        self,
        supervisor: Supervisor,
        environments: Provider,
        cache: Path,
        snapshot: Path,
        workers: int,
        observer: Observer | None = None,
    ) -> None:
        """`snapshot` is an earlier run, whose durations say which scenarios to start first."""
        self._resources = Resources(
            environments=environments,
            executor=Executor(supervisor, cache),
            cache=ResultCache(cache / "results"),
            costs=Costs(snapshot, Shelf(cache)),
            workers=workers,
            observer=observer or Observer(),
            stop=supervisor.stop,
        )

    def stream(
        self, jobs: Sequence[Job], *, fresh: bool = False, confirm_news: bool = False
    ) -> Iterator[Finding]:
        """A finding for each job as it ends. When stopped, what was finished, then Interrupted.

        `fresh` uses no cached outcome. `confirm_news` runs again what contradicts its header.
        """
        observer = self._resources.observer
        try:
            for finding in Schedule(self._resources, jobs, fresh, confirm_news).run():
                observer.finished(finding)
                yield finding
        finally:
            observer.idle()
            self._resources.costs.save()

    def run_together(self, jobs: Sequence[Job]) -> list[Finding]:
        """As `run`, for jobs that wait for each other, and so all start whatever the cores."""
        together = copy(self)
        together._resources = replace(self._resources, workers=len(jobs))
        return together.run(jobs, fresh=True)

    def run(
        self, jobs: Sequence[Job], *, fresh: bool = False, confirm_news: bool = False
    ) -> list[Finding]:
        """What `stream` gives, in the order of the jobs."""
        found = {f.job: f for f in self.stream(jobs, fresh=fresh, confirm_news=confirm_news)}
        return [found[job] for job in jobs]
