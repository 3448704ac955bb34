"""A session: the corpus, the options and the engine that the workflows of one command share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from harness.basics.errors import HarnessError, InputError
from harness.basics.settings import cache_folder, disk_budget, usable_cores
from harness.corpus.case import Case
from harness.corpus.fields import parse_python
from harness.corpus.matrix import Matrix, load_matrix
from harness.corpus.workspace import BUNDLED, Workspace
from harness.environments.eras import first_installable_jax
from harness.environments.inspection import find_existing
from harness.environments.lock_files import Locks
from harness.environments.provider import Provider
from harness.environments.sources import check_source
from harness.execution.engine import Engine
from harness.execution.findings import Finding, Observer
from harness.plan.column_reader import ColumnReader
from harness.plan.columns import EXISTING, JAX, Column
from harness.plan.jobs import Job
from harness.plan.options import Options
from harness.plan.overrides import parse_flag, with_expected_output, with_overrides
from harness.plan.planner import Planner
from harness.processes.confinement import why_not_confinable
from harness.processes.probe_process import memory_cap
from harness.processes.supervisor import Supervisor


@dataclass(frozen=True)
class Session:
    """What the workflows of one command share."""

    options: Options
    workspace: Workspace
    supervisor: Supervisor
    environments: Provider
    engine: Engine
    observer: Observer

    @cached_property
    def matrix(self) -> Matrix:
        return load_matrix(self.workspace.matrix)

    @cached_property
    def locks(self) -> Locks:
        return Locks(
            self.workspace.locks, BUNDLED / "locks" if self.workspace.with_bundled else None
        )

    @cached_property
    def columns(self) -> ColumnReader:
        return ColumnReader(self.workspace, self.matrix, self.environments, self.locks)

    @cached_property
    def planner(self) -> Planner:
        python = parse_flag("--python", parse_python, self.options.python)
        extras = tuple(check_source(extra, "--with") for extra in self.options.extras)
        return Planner(self.environments, self.locks, python, extras, self.options)

    def overridden(self, cases: Sequence[Case]) -> list[Case]:
        """The cases as -m, --scenario, --env, --raises, --match and --expect change them."""
        options = self.options
        if options.program and not options.confine and any(case.plain for case in cases):
            # It needs the readers of every format of pins, which a run of the corpus does not.
            from harness.workflows.shared.programs import as_programs

            cases = as_programs(cases, options.program)
        elif options.program and (options.program.module or options.program.arguments):
            raise InputError(
                "-m and arguments after -- are for your own program, run without --confine."
            )
        if any(case.search_path for case in cases):
            from harness.workflows.shared.project_tests import with_test_requirements

            cases = with_test_requirements(cases)
        cases = with_expected_output(cases, options.expect)
        return with_overrides(cases, options.scenarios, options.env, options.raises, options.match)

    def existing_column(self, use_env: str) -> Column:
        python = find_existing(use_env)
        try:
            self.environments.existing(python)
        except HarnessError as error:
            raise InputError(f"--use-env: {error}; name a Python interpreter.") from None
        return Column(EXISTING, existing=python)

    def run(self, jobs: Sequence[Job], *, again: bool = False) -> list[Finding]:
        """Runs jobs, and gives their findings in order. `again` uses no cached outcome."""
        return self.engine.run(jobs, fresh=again or self.options.fresh)

    def has_older_release(self, package: str, version: Version) -> bool:
        """Whether an earlier release could have been run. With no index to ask, it could."""
        try:
            releases = self.environments.releases(package)
            if package == JAX:
                first = first_installable_jax(releases, self.environments.releases("jaxlib"))
                return not first or Version(first) < version
        except HarnessError:
            return True
        return any(release.is_regular and release.number < version for release in releases)


@contextmanager
def open_session(
    options: Options | None = None,
    observer: Observer | None = None,
    workspace: Workspace | None = None,
) -> Iterator[Session]:
    """Opens a session, which prints only through its observer and ends all that it started."""
    options, observer = options or Options(), observer or Observer()
    workspace = workspace or Workspace.find(options.matrix, options.bundled)
    # A bad setting is refused now, before anything is installed.
    memory_cap(), disk_budget()
    cache = cache_folder()
    if options.confine and (obstacle := why_not_confinable()):
        raise HarnessError(
            f"--confine: {obstacle}; install Debian's bubblewrap package, or its like"
        )
    wheels_only = options.confine if options.wheels_only is None else options.wheels_only
    supervisor = Supervisor(cache / "scratch", confines=options.confine)
    try:
        environments = Provider(supervisor, cache, wheels_only, options.fresh)
        workers = options.workers or usable_cores()
        engine = Engine(supervisor, environments, cache, workspace.snapshot, workers, observer)
        yield Session(options, workspace, supervisor, environments, engine, observer)
    finally:
        supervisor.close()
