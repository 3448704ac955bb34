"""What a bisection walks along, called a line: JAX's releases, or another package's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from harness.corpus.case import Case
from harness.corpus.conditions import Coordinates
from harness.corpus.requirements import versions_of
from harness.environments.eras import (
    MINORS,
    PREFERRED_MINOR,
    allows,
    choose_python,
    first_installable_jax,
)
from harness.environments.index import Release
from harness.plan.columns import Column
from harness.plan.jobs import Job
from harness.plan.releases import releases_between
from harness.workflows.shared.session import Session


class Candidates(Protocol):
    @property
    def package(self) -> str:
        """What changes from point to point."""

    @property
    def labels(self) -> Sequence[str]:
        """Versions or commit hashes, oldest first."""

    @property
    def samples(self) -> Sequence[int]: ...

    @property
    def few_samples(self) -> Sequence[int]:
        """The ends, and the report's release: a short-lived bug hides between equal ends."""

    def job(self, point: int) -> Job:
        """A point is an index into `labels`."""


@dataclass(frozen=True)
class Subject:
    """The case that is bisected."""

    session: Session
    case: Case
    backend: str

    def job(self, column: Column) -> Job:
        return replace(self.session.planner, backend_required=True).job(
            self.case, column, self.backend
        )

    def releases(self, package: str) -> list[Release]:
        return self.session.environments.releases(package)


class _ReleaseLine:
    def __init__(self, subject: Subject, package: str, first: str, last: str) -> None:
        self.subject = subject
        self.package = package
        self.releases = releases_between(package, subject.releases(package), first, last, "bisect")
        self.labels = [release.version for release in self.releases]
        # Both ends, the last of each minor series, and the release of the report.
        series = {release.number.release[:2]: n for n, release in enumerate(self.releases)}
        reported = versions_of(subject.case.reported).get(package)
        known = [n for n, label in enumerate(self.labels) if label == reported]
        self.samples = sorted({0, *series.values(), *known})
        self.few_samples = sorted({0, len(self.labels) - 1, *known})


class JaxReleases(_ReleaseLine):
    """Each release with its era's companions, on one Python as far as wheels allow."""

    def __init__(self, subject: Subject, first: str, last: str) -> None:
        self._jaxlibs = subject.releases("jaxlib")
        oldest = first_installable_jax(subject.releases("jax"), self._jaxlibs)
        super().__init__(subject, "jax", first or oldest, last)
        served = Counter(minor for release in self.releases for minor in self._minors(release))
        self._held = max(MINORS, key=lambda minor: (served[minor], -abs(minor - PREFERRED_MINOR)))

    def job(self, point: int) -> Job:
        release, case = self.releases[point], self.subject.case
        column = Column(release.version, release.version)
        where = Coordinates({"jax": release.version}, backend=self.subject.backend)
        is_pinned = any(pin.python and pin.when.holds(where) for pin in case.pins)
        held = f"3.{self._held}"
        usual = self.subject.job(column)
        if (
            is_pinned
            or self.subject.session.options.python
            or self._held not in self._minors(release)
        ):
            return usual
        if held == choose_python(release.date, release.requires_python, case.requires_python):
            return usual
        job = self.subject.job(replace(column, python=held))
        if job.request is None:
            return usual
        return replace(job, wanted=replace(job.request, fallback=usual.request))

    def _minors(self, release: Release) -> list[int]:
        jaxlibs = [jaxlib for jaxlib in self._jaxlibs if jaxlib.number <= release.number]
        wheels = jaxlibs[-1].wheel_pythons if jaxlibs else ()
        return [
            minor
            for minor in MINORS
            if allows(release.requires_python, f"3.{minor}")
            and allows(self.subject.case.requires_python, f"3.{minor}")
            and (not wheels or f"3.{minor}" in wheels)
        ]


class PackageReleases(_ReleaseLine):
    """Laid over one column where there is one, and else each release in its own era."""

    def __init__(
        self, subject: Subject, package: str, first: str, last: str, column: Column | None
    ) -> None:
        super().__init__(subject, package, first, last)
        self._column = column

    def job(self, point: int) -> Job:
        return self.subject.job(Column.of(self.package, self.labels[point], self._column))
