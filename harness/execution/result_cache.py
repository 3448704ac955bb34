"""Outcomes kept between runs, under a key made of all that could change them."""

import contextlib
import platform
import re
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.files import digest
from harness.basics.settings import usable_cores
from harness.corpus.case import Scenario
from harness.corpus.user_files.project import may_read_other_files
from harness.environments.model import Environment
from harness.plan.jobs import Job
from harness.plan.options import IN_CACHE_KEY
from harness.processes.gpus import find_gpus
from harness.processes.probe_process import PROBE, memory_cap
from harness.processes.variables import machine_variables
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import matches

_LIMITS = re.compile(
    r"^(MemoryError|_ArrayMemoryError|SIGXCPU|SIGXFSZ|SIGBUS)|RESOURCE_EXHAUSTED|bad_alloc"
    r"|[Oo]ut of memory|[Cc]annot allocate memory|Too many open files|No space left|File too large"
    r"|quota exceeded|Resource temporarily unavailable|start new thread|pthread_create"
    r"|failed to map segment"
)
_SHAPE_AN_OUTCOME = (
    "execution/attempts.py",
    "execution/outcomes.py",
    "processes/variables.py",
    "verdict/outcome.py",
    "verdict/printed.py",
    "verdict/printed_times.py",
    "verdict/printed_tokens.py",
)


class ResultCache:
    def __init__(self, folder: Path) -> None:
        self._shelf = Shelf(folder)

    def get(self, job: Job, scenario: Scenario, environment: Environment) -> Outcome | None:
        key = _key(job, scenario, environment)
        stored = self._shelf.get(key, Outcome) if key else None
        return stored and replace(stored, cached=True)

    def put(self, job: Job, scenario: Scenario, environment: Environment, outcome: Outcome) -> None:
        """Keeps an outcome, unless a busy or a full machine may have caused it."""
        key = _key(job, scenario, environment)
        if not key:
            return
        expected = expected_failure(scenario, environment.where(job.backend))
        # These may come from a busy machine rather than from the scenario.
        is_doubtful = outcome.ending in (Ending.TIMEOUT, Ending.MEMORY) or outcome.name == "SIGKILL"
        is_expected = expected is not None and matches(expected, outcome)
        is_steady = not outcome.unstable and not _hit_a_limit(outcome)
        if outcome.ran and is_steady and (is_expected or not is_doubtful):
            self._shelf.put(key, outcome)
        else:
            self._shelf.drop(key)


def _hit_a_limit(outcome: Outcome) -> bool:
    """Whether it ran into a limit of the machine, which may be gone by the next run."""
    return bool(_LIMITS.search(f"{outcome.name} {outcome.message}"))


def program_stamps(programs: tuple[str, ...]) -> list[tuple[str, float]]:
    paths = (Path(found).resolve() for name in programs if (found := shutil.which(name)))
    return [(str(path), path.stat().st_mtime) for path in paths]


def _key(job: Job, scenario: Scenario, environment: Environment) -> str:
    variables = {**job.variables, **scenario.env}
    case = replace(job.case, plain=False) if job.is_self_contained else job.case
    if not environment.key or job.mode != "run" or may_read_other_files(case, variables):
        return ""
    # Rules only judge an outcome, unless its attempts stop at the first known failure.
    rules = scenario.known_failures if scenario.repeat > 1 else ()
    return digest(
        _harness_and_machine(),
        (job.case.source, job.case.path.name, program_stamps(job.case.programs)),
        replace(scenario, controls=(), known_failures=rules),
        (job.variables, job.options.given(*IN_CACHE_KEY), job.options.measures_memory),
        (environment.key, environment.python_version, environment.packages, environment.commits),
        (job.backend, find_gpus() if job.backend == "gpu" else None),
    )


@cache
def _harness_and_machine() -> str:
    package = Path(__file__).parent.parent
    code = [
        path.read_text()
        for path in (
            *sorted(PROBE.parent.glob("*.py")),
            *(package / name for name in _SHAPE_AN_OUTCOME),
        )
    ]
    system = (platform.system(), platform.machine(), platform.libc_ver())
    return digest(code, system, _processor(), usable_cores(), memory_cap(), machine_variables())


def _processor() -> list[str]:
    with contextlib.suppress(OSError):
        first = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
        wanted = ("model", "cpu family", "flags", "Features", "CPU part")
        return [line for line in first.splitlines() if line.startswith(wanted)]
    return [platform.processor()]
