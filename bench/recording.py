"""Measures what `jaxbugs pinpoint`'s recording adds to each program of bench/programs.

nox -s bench_pinpoint -- --cost
"""

import contextlib
import resource
import shlex
import time
from pathlib import Path

from harness.corpus.user_files.program_folder import module_file
from harness.plan.jobs import Job
from harness.plan.options import Options, ProgramWords
from harness.workflows.pinpoint.sides import Sides
from harness.workflows.pinpoint.workflow import DEFAULT_BUDGET, PinpointOptions, jobs_for
from harness.workflows.shared.session import open_session


def cost_of_recording(folder: Path, program: str, jax: str) -> tuple[float, float]:
    """On the second release: the ratio of processor time, and that of memory beyond JAX's own."""
    name, _, arguments = program.partition(" -- ")
    module = name.removeprefix("-m ") if name.startswith("-m ") else ""
    options = Options(
        program=ProgramWords(module, tuple(shlex.split(arguments))), measures_memory=True
    )
    with contextlib.chdir(folder), open_session(options) as session:
        pattern = str(module_file(module)) if module else name
        jobs = jobs_for(session, PinpointOptions(pattern, jax))
        sides = Sides(session, jobs, time.monotonic() + DEFAULT_BUDGET)
        # The first run may build the environment.
        sides.run(sides.job(1))
        seconds, memory = _cost(sides, sides.job(1))
        recorded = _cost(sides, sides.job(1, name="record", trace=sides.path("trace")))
    return recorded[0] / seconds, recorded[1] / memory


def _cost(sides: Sides, job: Job) -> tuple[float, int]:
    before = _seconds_of_children()
    [outcome] = sides.run(job)
    assert outcome.memory, outcome.detail
    return _seconds_of_children() - before, outcome.memory


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
