"""Runs a project's suite, or some tests of it, in one setup after another."""

import json
import os
import shutil
import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from harness.basics.files import digest, write_atomically
from harness.basics.settings import usable_cores
from harness.environments.projects import WorkingCopy, site_of
from harness.plan.overrides import parse_variables
from harness.processes.probe_process import PROBE, memory_cap
from harness.workflows.shared.session import Session
from harness.workflows.upgrade.journal import END, JOB, SuiteRun, read_run
from harness.workflows.upgrade.setups import Setup

PLUGIN = "_jaxbugs_suite"
# A test has hung when it takes this many times as long as it ever did, and at least the minimum.
HANG_FACTOR, MIN_LIMIT = 20, 60.0
# Fewer seconds of tests than this are not worth starting a worker for.
SECONDS_A_WORKER = 10
_NOT_INHERITED = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE", "CONDA_PREFIX")
# The caller's variables that can change a result.
_OF_THE_RESULT = ("JAX_", "XLA_", "PYTEST_ADDOPTS", "PYTHONWARNINGS")


@dataclass(frozen=True)
class Site:
    """A setup that has been installed."""

    python: Path
    # The folder of the installed packages' programs.
    programs: Path
    # Each package's version, and Python's as `python`.
    versions: Mapping[str, str]


@dataclass
class Suite:
    session: Session
    copy: WorkingCopy
    is_built: bool
    arguments: Sequence[str]
    timeout: float
    # Where the runs are kept until the answer is whole.
    folder: Path
    # Holds the environments.
    held: ExitStack
    # The sources that take the place of JAX.
    jax_sources: Sequence[str] = ()
    # By test, the most seconds that it took to pass.
    _longest: dict[str, float] = field(default_factory=dict)
    _sites: dict[Setup, Site] = field(default_factory=dict)
    _asked: Counter[str] = field(default_factory=Counter)

    def site(self, setup: Setup) -> Site:
        """Installs the setup, unless that has been done."""
        if setup not in self._sites:
            environments = self.session.environments
            request = setup.request(changes_jax=bool({*setup.sources} & {*self.jax_sources}))
            lease = self.held.enter_context(environments.lease(request))
            lease.ensure_whole()
            below, source = lease.environment, self.copy.root / "src"
            paths = [source] if source.is_dir() and not self.is_built else []
            python = environments.projects.over(below, self.copy if self.is_built else None, paths)
            shutil.copytree(PROBE.with_name("suite"), site_of(python) / PLUGIN)
            versions = {**below.packages, "python": setup.python}
            self._sites[setup] = Site(python, below.python.parent, versions)
        return self._sites[setup]

    def run(
        self,
        setup: Setup,
        only: Sequence[str] | None = None,
        *,
        variables: Mapping[str, str] | None = None,
        in_order: bool = False,
        measures: bool = False,
    ) -> SuiteRun:
        """Runs the suite, or `only` these tests; `in_order`, one after another in one process.

        Asking again runs them again. A command that was stopped asks the same things in the same
        order when it is started anew, and so finds each run as far as it had come.
        """
        variables = parse_variables(self.session.options.env) | dict(variables or {})
        inherited = {n: v for n, v in os.environ.items() if n.startswith(_OF_THE_RESULT)}
        request = setup.request(changes_jax=True)
        sources = self.session.environments.contents_of_sources(request) if setup.sources else []
        key = digest(setup.pins, setup.python, sources, only, inherited | variables, in_order)
        self._asked[key] += 1
        folder = self.folder / f"{key}-{self._asked[key]}"
        workers, insists = self._workers(only, in_order)
        job = {"only": only, "workers": workers, "insists": insists, "measures": measures}
        run = read_run(folder)
        with self._showing(folder, setup, only):
            while not run.is_finished:
                known = len(run.results), len(run.unloaded)
                self._launch(setup, folder, job, run, variables)
                run = read_run(folder)
                if known == (len(run.results), len(run.unloaded)):
                    break
        for test, result in run.results.items():
            if result.passed:
                self._longest[test] = max(self._longest.get(test, 0), result.outcome.duration)
        return run

    def _workers(self, only: Sequence[str] | None, in_order: bool) -> tuple[int, bool]:
        """How many workers (0 for none), and whether that overrules the project's own number."""
        given = self.session.options.workers
        count = given or usable_cores()
        if only is not None:
            seconds = sum(self._longest.get(test, 0) for test in only)
            count = 1 if in_order else min(count, len(only), int(seconds / SECONDS_A_WORKER))
        return count if count > 1 else 0, only is not None or bool(given)

    def _launch(
        self,
        setup: Setup,
        folder: Path,
        job: Mapping[str, object],
        so_far: SuiteRun,
        variables: Mapping[str, str],
    ) -> None:
        site, root = self.site(setup), self.copy.root
        if not so_far.results:
            self.copy.reset()
        launch = folder / f"launch-{len(list(folder.glob('launch-*'))):05}"
        limits = {
            test: min(max(HANG_FACTOR * seconds, MIN_LIMIT), self.timeout)
            for test, seconds in self._longest.items()
        }
        done = [*so_far.results, *so_far.unloaded]
        places = {"folder": str(launch), "root": str(root)}
        times = {"timeout": self.timeout, "limits": limits}
        write_atomically(launch / JOB, json.dumps({**job, **places, **times, "done": done}))
        path = [str(site.python.parent), str(site.programs), os.environ.get("PATH", os.defpath)]
        with self.session.supervisor.folder() as scratch:
            env = {
                # Ids made from a set must be the same on both sides.
                "PYTHONHASHSEED": "0",
                **{n: v for n, v in os.environ.items() if n not in _NOT_INHERITED},
                "PATH": os.pathsep.join(path),
                "VIRTUAL_ENV": str(site.python.parent.parent),
                "PYTEST_DEBUG_TEMPROOT": scratch,
                "JAX_PLATFORMS": "cpu",
                "JAXBUGS_SUITE": str(launch / JOB),
                **variables,
            }
            finished = self.session.supervisor.run(
                [site.python, "-m", "pytest", "-p", f"{PLUGIN}.plugin", *self._arguments()],
                env=env,
                cwd=root,
                # Each test has its own limit.
                timeout=1e9,
                memory_cap=memory_cap() * max(self._workers(None, False)[0], 1),
            )
        output = f"{finished.stdout[-5000:]}\n{finished.stderr[-20_000:]}"
        end = {"returncode": finished.returncode, "exceeded": finished.exceeded, "output": output}
        write_atomically(launch / END, json.dumps(end))

    def _arguments(self) -> list[str]:
        """The user's, with the copy in place of their folder."""
        original, copy = f"{self.copy.original}/", f"{self.copy.root}/"
        return [argument.replace(original, copy) for argument in self.arguments]

    @contextmanager
    def _showing(self, folder: Path, setup: Setup, only: Sequence[str] | None) -> Iterator[None]:
        observer, over = self.session.observer, threading.Event()
        label = f"{'the suite' if only is None else 'some tests'} on jax {setup.name}"

        def show() -> None:
            pause = 1.0
            while not over.wait(pause):
                run = read_run(folder)
                total = len(only or run.collected)
                observer.update(
                    len(run.results), total, [label if total else f"collecting {label}"], None
                )
                # Reading a long journal must not take a core from the tests.
                pause = 1 + len(run.results) / 500

        thread = threading.Thread(target=show, daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
            observer.idle()
