"""A column of the table: one release of one package, and what is installed beside it.

That package is the column's anchor. It is usually JAX:

    Column("0.7.2", "0.7.2")                      jax 0.7.2, with the packages of its era
    Column.of("equinox", "0.13.0")                equinox 0.13.0, with the JAX of its era
    Column.of("equinox", "0.13.0", over=column)   that column, with equinox replaced
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.corpus.case import Case, OwnColumn
from harness.corpus.requirements import versions_of

JAX = "jax"
LATEST = "latest"
REPORTED = "reported"
# Stands for the columns that cases outside JAX bring themselves.
OWN = "own"
EXISTING = "env"


@dataclass(frozen=True)
class Column:
    name: str
    # The anchor's release. JAX's may also be LATEST or REPORTED.
    version: str = ""
    package: str = JAX
    # The column that supplies all but the anchor, in place of an era.
    over: "Column | None" = None
    # The time as of which the rest is resolved. None: the end of the anchor's era. Empty: today.
    era: str | None = None
    # Resolved together with the case's dependencies.
    requirements: tuple[str, ...] = ()
    # Laid over the result, as by --with.
    extras: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict, hash=False)
    index: str = ""
    pre: bool = False
    python: str = ""
    # The ids of the cases that it runs; None for all.
    cases: frozenset[str] | None = None
    # The case whose header defines it.
    owner: str = ""
    # The interpreter of --use-env.
    existing: Path | None = None

    @classmethod
    def of(cls, package: str, version: str, over: "Column | None" = None) -> "Column":
        name = version if package == JAX else f"{package} {version}"
        return cls(name, version, package, over, variables=over.variables if over else {})

    @property
    def pin(self) -> str:
        return f"{self.package}=={self.version}"

    @property
    def lock_name(self) -> str:
        return f"{self.owner}-{self.name}" if self.owner else self.name.replace(" ", "-")

    @property
    def is_lockable(self) -> bool:
        is_fixed = self.version != LATEST and not (self.index or self.pre or self.existing)
        return is_fixed and (self.over is None or self.over.is_lockable)

    @property
    def is_moving(self) -> bool:
        has_a_link = any("/" in extra for extra in (self.over or self).extras)
        return has_a_link or not self.is_lockable

    @property
    def is_of_a_library(self) -> bool:
        """A release of another package than JAX, for cases that use JAX."""
        return self.package != JAX and not self.owner

    def covers(self, case: Case) -> bool:
        """Whether the case has a cell in this column."""
        is_listed = self.cases is None or case.id in self.cases
        if self.over:
            return is_listed and self.over.covers(case)
        if self.existing or self.owner:
            return self.owner in ("", case.id)
        return is_listed and not case.columns and (self.version != REPORTED or bool(case.reported))


def own_columns(cases: Sequence[Case]) -> list[Column]:
    """The columns that cases outside JAX define in their headers."""
    return [_own_column(case, own) for case in cases for own in case.columns]


def _own_column(case: Case, own: OwnColumn) -> Column:
    package, version = next(iter(versions_of(own.requirements).items()), ("", ""))
    return Column(
        own.name,
        version,
        package,
        era=own.era,
        requirements=own.requirements,
        variables=own.env,
        python=own.python,
        owner=case.id,
    )
