"""The compact form in which the history keeps a run: outcomes and their inputs, no output."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.basics.files import digest
from harness.corpus.case import Role
from harness.results.model import Key, Run
from harness.verdict.status import Status


@dataclass(frozen=True)
class StoredEnvironment:
    """Where a scenario ran."""

    column: str
    backend: str
    python: str
    device: str
    packages: dict[str, str]
    commits: dict[str, str]


class Cell(NamedTuple):
    # An index into the record's settings.
    setting: int
    status: Status
    # A digest of the failure's signature; empty without one.
    signature: str


@dataclass(frozen=True)
class Row:
    case: str
    case_digest: str
    scenario: str
    role: Role
    cells: list[Cell]


class PastResult(NamedTuple):
    date: str
    status: Status
    signature: str
    case_digest: str
    setting: StoredEnvironment


@dataclass(frozen=True)
class Record:
    date: str
    settings: list[StoredEnvironment]
    rows: list[Row]

    def __post_init__(self) -> None:
        known = range(len(self.settings))
        for index, row in enumerate(self.rows):
            if any(cell.setting not in known for cell in row.cells):
                raise ValueError(f"`$.rows[{index}]` names a setting that the record lacks")

    def observations(self) -> Iterator[tuple[Key, PastResult]]:
        for row in self.rows:
            for index, status, signature in row.cells:
                setting = self.settings[index]
                key = row.case, row.scenario, setting.column, setting.backend
                yield key, PastResult(self.date, status, signature, row.case_digest, setting)


def record_of(run: Run, date: str) -> Record:
    case_digests = {case.id: case.digest for case in run.cases}
    settings: list[StoredEnvironment] = []
    indexes: dict[object, int] = {}
    rows: dict[tuple[str, str], Row] = {}
    for result in sorted(run.results, key=lambda result: result.key):
        place = result.column, result.backend, result.python, result.device
        identity = place, frozenset(result.packages.items()), frozenset(result.commits.items())
        if identity not in indexes:
            indexes[identity] = len(settings)
            settings.append(StoredEnvironment(*place, result.packages, result.commits))
        row = rows.setdefault(
            (result.case, result.scenario),
            Row(result.case, case_digests.get(result.case, ""), result.scenario, result.role, []),
        )
        # Without `via`, which a library's refactoring changes, and which older records lack.
        failure = {key: value for key, value in (result.signature or {}).items() if key != "via"}
        signature = digest(failure)[:8] if failure else ""
        row.cells.append(Cell(indexes[identity], result.status, signature))
    return Record(date, settings, list(rows.values()))
