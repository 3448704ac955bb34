"""How long scenarios took before, and so which to start first and how much time is left."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from harness.basics.caching import Shelf
from harness.basics.files import digest
from harness.environments.model import Request
from harness.plan.jobs import Job
from harness.verdict.status import Status

UNKNOWN_SECONDS = 3.0
_KEY = digest("durations")


class Costs:
    """The seconds of each scenario: as in the snapshot or, with a shelf, as last seen here."""

    def __init__(self, snapshot: Path, shelf: Shelf | None = None) -> None:
        self._shelf = shelf
        self._seconds = _from_snapshot(snapshot)
        if shelf:
            self._seconds |= shelf.get(_KEY, dict[str, float]) or {}

    def of(self, case: str, scenario: str, column: str) -> float:
        on_any_column = self._seconds.get(f"{case} {scenario}", UNKNOWN_SECONDS)
        return self._seconds.get(f"{case} {scenario} {column}", on_any_column)

    def of_job(self, job: Job) -> list[float]:
        return [self.of(job.case.id, each.name, job.column.name) for each in job.case.scenarios]

    def record(self, case: str, scenario: str, column: str, seconds: float) -> None:
        for key in (f"{case} {scenario}", f"{case} {scenario} {column}"):
            self._seconds[key] = round(seconds, 1)

    def save(self) -> None:
        if self._shelf:
            self._shelf.put(_KEY, self._seconds)


class _Timed(msgspec.Struct):
    """Only the fields that are needed, which makes the snapshot much quicker to read."""

    case: str
    scenario: str
    column: str
    backend: str
    status: Status
    duration: float = 0.0


class _Snapshot(msgspec.Struct):
    results: list[_Timed]


def _from_snapshot(path: Path) -> dict[str, float]:
    """By "CASE SCENARIO COLUMN" the seconds on a CPU, and by "CASE SCENARIO" their median."""
    by_scenario: dict[str, dict[str, float]] = {}
    try:
        for result in msgspec.json.decode(path.read_bytes(), type=_Snapshot).results:
            if result.backend == "cpu" and result.status.ran:
                columns = by_scenario.setdefault(f"{result.case} {result.scenario}", {})
                columns[result.column] = result.duration
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        # Costs only order and split the work, so a run goes on without them.
        return {}
    seconds = {name: statistics.median(columns.values()) for name, columns in by_scenario.items()}
    for name, columns in by_scenario.items():
        seconds |= {f"{name} {column}": each for column, each in columns.items()}
    return seconds


# Earlier than this, downloads and first imports make up most of what was seen.
LEAST_SHARE = 0.2
LEAST_SECONDS = 20.0
# Work that ends faster than this was overrated, as when its machine was paused, and sets no pace.
MOST_SPEEDUP = 4.0


class Estimate:
    """Work is counted in the seconds that it is expected to take."""

    def __init__(self) -> None:
        self.ahead = 0.0
        self._behind = 0.0
        self._started = time.monotonic()

    def ran(self, work: float, seconds: float) -> None:
        self.ahead -= work
        self._behind += min(work, MOST_SPEEDUP * seconds)

    def seconds_left(self) -> float | None:
        """The time left at the pace so far; None until enough has run to tell."""
        elapsed = time.monotonic() - self._started
        if elapsed < LEAST_SECONDS or self._behind <= LEAST_SHARE * (self._behind + self.ahead):
            return None
        return max(self.ahead, 0) * elapsed / self._behind


def urgency(job: Job, seconds: float) -> tuple[bool, float]:
    """The lowest goes first: of what starts first the quickest, and of the rest the slowest."""
    return (False, seconds) if job.starts_first else (True, -seconds)


def by_environment(jobs: Sequence[Job], costs: Costs) -> dict[Request | Path, list[Job]]:
    """Groups jobs in the order of their start. A JAX release's stay together, to spare disk."""
    groups: dict[Request | Path, list[Job]] = {}
    for job in jobs:
        if job.wanted is not None:
            groups.setdefault(job.wanted, []).append(job)
    own = {
        wanted: min(urgency(job, max(costs.of_job(job))) for job in group)
        for wanted, group in groups.items()
    }
    of_release: dict[str, tuple[bool, float]] = {}
    for wanted in sorted(groups, key=own.__getitem__):
        of_release.setdefault(_release(wanted), own[wanted])

    def place(wanted: Request | Path) -> tuple[object, ...]:
        is_later, seconds = own[wanted]
        release = _release(wanted)
        return (True, of_release[release], release, seconds) if is_later else (False, seconds)

    return {wanted: groups[wanted] for wanted in sorted(groups, key=place)}


def _release(wanted: Request | Path) -> str:
    return wanted.jax if isinstance(wanted, Request) else ""
