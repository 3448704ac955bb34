"""One run and its results. The field names are those of results.json."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from harness.corpus.case import Role
from harness.corpus.conditions import THIS_SYSTEM, Coordinates, System
from harness.corpus.rating import Rating
from harness.verdict.status import News, Status

MAX_SHARDS = 1000

# Case, scenario, column and backend.
Key = tuple[str, str, str, str]


@dataclass(frozen=True)
class Result:
    """One scenario on one column and backend."""

    case: str
    scenario: str
    role: Role
    column: str
    backend: str
    status: Status
    news: News | None = None
    detail: str = ""
    duration: float = 0.0
    cached: bool = False
    date: str = ""
    python: str = ""
    device: str = ""
    packages: dict[str, str] = field(default_factory=dict)
    # The commit of each package that came from a repository.
    commits: dict[str, str] = field(default_factory=dict)
    # The observed failure as a header rule without `when`, free of addresses, ids and paths.
    signature: dict[str, str | int | bool] | None = None
    # The rule that applied, as header text; empty where a pass was expected.
    expected: str = ""
    # The trimmed traceback, or what a dead process last printed.
    output: str = ""
    # What a user's own file wrote to stdout: its start and its end, if it is long.
    printed: str = ""
    attempts: int = 0
    failures: int = 0
    masked_by: list[str] = field(default_factory=list)
    # Two runs with nothing changed between them disagreed.
    unstable: bool = False
    # False where the file failed while it was loading, so that the scenario never started.
    started: bool = True
    command: str = ""
    # As a `when` names them, like linux and x86_64.
    platform: str = ""
    machine: str = ""
    # The flag and value of each option that limits it as evidence; of --env, the name alone.
    # None only in a file from before this field, for which `read_run` fills it in.
    overrides: list[tuple[str, str]] | None = None
    # With news, those of the scenario's own signatures that the failure has. None in older files.
    matched: list[dict[str, object]] | None = None

    def __post_init__(self) -> None:
        if self.status.is_rolled_up:
            raise ValueError(f"{self.status.value!r} is the status of a case, not of one result")

    @property
    def key(self) -> Key:
        return self.case, self.scenario, self.column, self.backend

    @cached_property
    def where(self) -> Coordinates:
        system = System(self.platform, self.machine) if self.platform else THIS_SYSTEM
        return Coordinates(self.packages, self.python, self.backend, system)


def stored_override(flag: str, value: str) -> tuple[str, str]:
    """An entry of `Result.overrides`. A variable's value may be a secret."""
    return flag, value.partition("=")[0] if flag == "--env" else value


@dataclass(frozen=True)
class ScenarioInfo:
    """What the header says of a scenario, besides its role and its rules."""

    requires: str = ""
    controls: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    marks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class KeptRun:
    """A row of a case's kept evidence: an environment, and each scenario's status there."""

    packages: dict[str, str]
    python: str
    backend: str
    statuses: dict[str, Status]
    platform: str = "linux"
    machine: str = "x86_64"


@dataclass(frozen=True)
class CaseInfo:
    """What a report says about a case, so that it can be written without the case's file."""

    id: str
    title: str = ""
    description: str = ""
    project: str = ""
    issue: str = ""
    tags: list[str] = field(default_factory=list)
    # Changes with the case's text.
    digest: str = ""
    # Each scenario's `known_failures`, as in the header; `raises` and `signal` are lists.
    known_failures: dict[str, list[dict[str, object]]] = field(default_factory=dict)
    # Each scenario's role, so that a report can tell when a bug scenario did not run.
    roles: dict[str, Role] = field(default_factory=dict)
    # How a user's own file was read, and what was left out of it.
    reading: str = ""
    # The rest is empty for a user's own file. These are the names through which the bug is met.
    apis: list[str] = field(default_factory=list)
    source: str = ""
    scenarios: dict[str, ScenarioInfo] = field(default_factory=dict)
    evidence: list[KeptRun] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    rating: Rating = field(default_factory=Rating)


@dataclass(frozen=True)
class ColumnInfo:
    name: str
    # Resolved anew on every run: latest, nightlies, branches and existing environments.
    moving: bool = False
    # The case that this column belongs to, where it is not a JAX release.
    owner: str = ""
    # The package whose release the column stands for.
    package: str = "jax"


@dataclass(frozen=True)
class Shard:
    """Part `index` of `count`, counted from 1."""

    index: int
    count: int
    # A digest of the whole split: only parts of the same split complete each other.
    plan: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.index <= self.count <= MAX_SHARDS:
            raise ValueError(f"a shard is I/N with 1 <= I <= N <= {MAX_SHARDS}")

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass(frozen=True)
class Change:
    """A result that differs from the last one in the history."""

    case: str
    scenario: str
    column: str
    backend: str
    before: Status
    after: Status
    # The date of the run that showed `before`.
    since: str = ""
    # What else differs from that run, such as "jax 0.7.1 → 0.7.2".
    differences: list[str] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return self.case, self.scenario, self.column, self.backend


@dataclass(frozen=True)
class Trail:
    """A case on a moving column, with one state for each of the run's `earlier_runs`."""

    case: str
    column: str
    backend: str
    states: list[Status]


@dataclass(frozen=True)
class LeftOut:
    """A cell that the profile chose not to run, and what the case's kept evidence has for it."""

    case: str
    column: str
    kept: Status


class RunVerdict(Enum):
    NEWS = auto()
    NOTHING_RAN = auto()
    INCOMPLETE = auto()
    NO_NEWS = auto()


@dataclass(frozen=True)
class Run:
    results: list[Result]
    cases: list[CaseInfo] = field(default_factory=list)
    columns: list[ColumnInfo] = field(default_factory=list)
    date: str = ""
    # Interrupted: the cells that did not finish are absent.
    partial: bool = False
    warnings: list[str] = field(default_factory=list)
    # The parts that this run holds; empty where it was not split.
    shards: list[Shard] = field(default_factory=list)
    # Put together by `jaxbugs report`, and so meant to hold every shard.
    merged: bool = False
    # Sentences on why the merged parts do not make one run.
    mismatches: list[str] = field(default_factory=list)
    # From the history, where one is kept. The dates come oldest first.
    earlier_runs: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    trails: list[Trail] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def missing_shards(self) -> list[Shard]:
        splits = dict.fromkeys((shard.count, shard.plan) for shard in self.shards)
        parts = (Shard(i + 1, count, plan) for count, plan in splits for i in range(count))
        return [part for part in parts if part not in self.shards]

    @property
    def is_incomplete(self) -> bool:
        """Whether results that it should have are absent, errors, or of another run."""
        lacks_shards = self.merged and bool(self.missing_shards)
        has_errors = any(result.status is Status.ERROR for result in self.results)
        return self.partial or lacks_shards or bool(self.mismatches) or has_errors

    @property
    def verdict(self) -> RunVerdict:
        """The one verdict that the exit code and every format are made from."""
        if any(result.news for result in self.results):
            return RunVerdict.NEWS
        if not any(result.status.ran for result in self.results):
            return RunVerdict.NOTHING_RAN
        return RunVerdict.INCOMPLETE if self.is_incomplete else RunVerdict.NO_NEWS

    @property
    def exit_code(self) -> int:
        if self.partial and not self.merged:
            return 130
        return {RunVerdict.NO_NEWS: 0, RunVerdict.NEWS: 1}.get(self.verdict, 3)
