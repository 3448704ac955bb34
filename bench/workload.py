"""The scenarios that a run of jaxbugs executed, in a form that others can run too."""

import contextlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.basics.errors import Unavailable
from harness.corpus.workspace import Workspace
from harness.environments.model import CONDA_FORGE, Request
from harness.plan.columns import Column
from harness.processes.variables import backend_variables
from harness.results.model import Run
from harness.workflows.run import RunOptions, plan_run
from harness.workflows.shared.session import open_session


@dataclass(frozen=True)
class Work:
    path: Path
    function: str
    variables: dict[str, str]
    timeout: float
    # As many as jaxbugs made, which stops repeating at the first known failure.
    attempts: int
    # What it took under jaxbugs, to order the work by.
    seconds: float


@dataclass(frozen=True)
class Place:
    """An environment, and the work done in it."""

    python: Path
    base_python: Path
    pins: tuple[str, ...]
    # Its base is a conda environment, which supplies jaxlib.
    on_conda: bool
    work: list[Work]


def fetch_wheels(patterns: Sequence[str], jax: str) -> None:
    """Builds each environment once, so that no timed run has to download."""
    options = RunOptions(tuple(patterns), (jax,) if jax else (), backends=("cpu",))
    with open_session() as session:
        for wanted in {job.wanted for job in plan_run(session, options).jobs}:
            if wanted is not None:
                with contextlib.suppress(Unavailable), session.environments.lease(wanted) as lease:
                    lease.ensure_whole()


def workload_of(run: Run) -> Sequence[Place]:
    workspace = Workspace.find()
    cases = {case.id: case for case in workspace.select([info.id for info in run.cases])}
    work: dict[Request, list[Work]] = defaultdict(list)
    places: dict[Path, Place] = {}
    with open_session() as session:
        for result in (result for result in run.results if result.status.ran):
            case = cases[result.case]
            scenario = next(s for s in case.scenarios if s.name == result.scenario)
            variables = {**backend_variables(None), **scenario.env}
            request = session.planner.request(case, Column(result.column, result.column))
            work[request].append(
                Work(
                    case.path.resolve(),
                    scenario.name,
                    variables,
                    scenario.timeout,
                    result.attempts,
                    result.duration,
                )
            )
        for request, items in work.items():
            resolution = session.environments.resolve(request)
            with session.environments.lease(request) as lease:
                lease.ensure_whole()
                python = lease.environment.python
            on_conda = resolution.jaxlib_from == CONDA_FORGE
            place = Place(python, python.resolve(), resolution.pins, on_conda, [])
            places.setdefault(python, place).work.extend(items)
    return list(places.values())
