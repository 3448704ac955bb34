"""What a case's scenarios were seen to do in one environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from packaging.version import Version

from harness.corpus.case import Signature
from harness.corpus.conditions import Coordinates, System
from harness.results.model import KeptRun
from harness.verdict.status import Status


@dataclass(frozen=True)
class Observation:
    """A row of an evidence file, or the results of one cell. `KeptRun` is its stored form."""

    where: Coordinates
    # By scenario.
    statuses: Mapping[str, Status]
    # The rest is known only where it is evidence for a rule. A pass has no signature.
    signatures: Mapping[str, Signature] = field(default_factory=dict)
    column: str = ""
    # The axes that an option held still: a run under `--python 3.13` says nothing of other Pythons.
    held: frozenset[str] = frozenset()

    @property
    def versions(self) -> Mapping[str, Version]:
        return self.where.versions

    @classmethod
    def from_stored(cls, run: KeptRun) -> "Observation":
        system = System(run.platform, run.machine)
        return cls(Coordinates(run.packages, run.python, run.backend, system), run.statuses)

    def as_stored(self) -> KeptRun:
        where, statuses = self.where, dict(self.statuses)
        return KeptRun(dict(where.packages), where.python, where.backend, statuses, *where.system)
