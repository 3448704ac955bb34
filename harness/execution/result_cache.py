"""Outcomes kept between runs, under a key made of all that could change them."""

import contextlib
import platform
import re
import shutil
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from harness.basics.caching import Shelf
from harness.basics.files import digest
from harness.basics.settings import usable_cores
from harness.corpus.case import Case, Role, Scenario
from harness.corpus.conditions import ALWAYS
from harness.corpus.metadata import find_block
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


@dataclass(frozen=True)
class _Kept:
    outcome: Outcome
    # The lines that the case's header had, since the outcome's line numbers count them.
    header_length: int


class ResultCache:
    def __init__(self, folder: Path) -> None:
        self._shelf = Shelf(folder)

    def get(self, job: Job, scenario: Scenario, environment: Environment) -> Outcome | None:
        key = _key(job, scenario, environment)
        kept = self._shelf.get(key, _Kept) if key else None
        if kept is None:
            return None
        shift = _header_length(job.case) - kept.header_length
        return replace(_with_lines_moved(kept.outcome, job.case.path.name, shift), cached=True)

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
            self._shelf.put(key, _Kept(outcome, _header_length(job.case)))
        else:
            self._shelf.drop(key)


def _header_length(case: Case) -> int:
    """The lines of a header at the very top. One further down counts as code."""
    block = None if case.plain else find_block(case.path, case.source)
    return block.end + 1 if block and block.start == 0 else 0


def _with_lines_moved(outcome: Outcome, file: str, shift: int) -> Outcome:
    if not shift:
        return outcome
    # As in a traceback, and as in a warning or one of JAX's messages.
    place = re.compile(rf'(\b{re.escape(file)}(?:", line |:))(\d+)')

    def moved(text: str) -> str:
        return place.sub(lambda found: f"{found[1]}{int(found[2]) + shift}", text)

    return replace(
        outcome,
        message=moved(outcome.message),
        causes=[[moved(part) for part in cause] for cause in outcome.causes],
        detail=moved(outcome.detail),
        output=moved(outcome.output),
        printed=moved(outcome.printed),
        traceback=tuple(
            frame._replace(line=frame.line + shift) if frame.file == file else frame
            for frame in outcome.traceback
        ),
    )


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
    # What of the header can change an outcome is in the scenario, the environment and `build`.
    code = job.case.source.split("\n")[_header_length(job.case) :]
    return digest(
        _harness_and_machine(),
        (code, job.case.path.name, job.case.build, program_stamps(job.case.programs)),
        replace(
            scenario, role=Role.BUG, controls=(), requires=ALWAYS, marks=(), known_failures=rules
        ),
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
