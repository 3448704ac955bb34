"""Wires the stages together for one command."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from harness.caching import Shelf
from harness.corpus.fields import parse_python
from harness.corpus.matrix import Matrix, load_matrix
from harness.corpus.workspace import Workspace
from harness.environments.inspection import find_existing
from harness.environments.locks import Locks
from harness.environments.provider import Provider
from harness.environments.sources import check_source
from harness.errors import HarnessError, InputError
from harness.execution.attempts import Executor
from harness.execution.findings import Finding
from harness.execution.probing import memory_cap
from harness.execution.process import Supervisor
from harness.execution.result_cache import ResultCache
from harness.execution.runner import Runner
from harness.plan.columns import EXISTING, Column, ColumnReader
from harness.plan.costs import Costs
from harness.plan.jobs import Job, Planner
from harness.plan.overrides import parse_flag
from harness.reports.progress import Progress
from harness.settings import cache_folder, disk_budget, usable_cores


@dataclass(frozen=True)
class Session:
    workspace: Workspace
    provider: Provider
    planner: Planner
    runner: Runner
    progress: Progress

    @cached_property
    def matrix(self) -> Matrix:
        return load_matrix(self.workspace.matrix)

    @cached_property
    def columns(self) -> ColumnReader:
        return ColumnReader(self.workspace, self.matrix, self.provider.index, self.planner.locks)

    def existing_column(self, use_env: str) -> Column:
        python = find_existing(use_env)
        try:
            self.provider.existing(python)
        except HarnessError as error:
            raise InputError(f"--use-env: {error}; name a Python interpreter.") from None
        return Column(EXISTING, existing=python)

    def findings(self, jobs: Sequence[Job], *, fresh: bool) -> list[Finding]:
        """In the order of the jobs, for commands that compare outcomes rather than seek news."""
        found = {f.job: f for f in self.runner.run(jobs, fresh=fresh, confirm_news=False)}
        return [found[job] for job in jobs]

    @contextmanager
    def stopping_gently(self) -> Iterator[None]:
        """Inside, Ctrl-C and SIGTERM let the runner hand over what it has finished."""
        stop: threading.Event = self.provider.supervisor.stop
        numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        # nohup ignores SIGHUP on purpose.
        caught = [n for n in numbers if n != signal.SIGHUP or signal.getsignal(n) != signal.SIG_IGN]
        before = {number: signal.signal(number, lambda *_: stop.set()) for number in caught}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


@contextmanager
def open_session(
    workspace: Workspace,
    *,
    python: str = "",
    extras: Sequence[str] = (),
    workers: int | None = None,
) -> Iterator[Session]:
    """`python`, `extras` and `workers` are --python, --with and -j."""
    python = parse_flag("--python", parse_python, python)
    extras = tuple(check_source(extra, "--with") for extra in extras)
    # A bad setting is refused now, before anything is installed.
    memory_cap(), disk_budget()
    cache = cache_folder()
    supervisor = Supervisor(cache / "scratch")
    progress = Progress()
    try:
        provider = Provider(supervisor, cache)
        runner = Runner(
            provider=provider,
            executor=Executor(supervisor, cache),
            cache=ResultCache(cache / "results"),
            costs=Costs(Shelf(cache), workspace.snapshot),
            workers=workers or usable_cores(),
            watcher=progress,
        )
        planner = Planner(provider, Locks(workspace.locks), python, extras)
        yield Session(workspace, provider, planner, runner, progress)
    finally:
        progress.close()
        supervisor.close()
