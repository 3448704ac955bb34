"""What a bisection walks along: JAX's releases, or another package's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from harness.corpus.case import Case
from harness.corpus.conditions import Facts
from harness.corpus.requirements import versions_of, without
from harness.environments.eras import MINORS, PREFERRED_MINOR, allows, choose_python, era_end
from harness.environments.index import Release
from harness.environments.model import Request
from harness.errors import HarnessError
from harness.plan.columns import Column, releases_between
from harness.plan.jobs import Job, Planner, with_sources


class Line(Protocol):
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

    def jobs(self, point: int) -> Sequence[Job]:
        """The job for a point, then those to fall back on if it has no wheels."""


@dataclass(frozen=True)
class Subject:
    planner: Planner
    case: Case
    backend: str

    def job(self, column: Column) -> Job:
        return self.planner.job(self.case, column, self.backend)

    def releases(self, package: str) -> list[Release]:
        return self.planner.provider.index.releases(package, or_stale=True)

    def column_at(self, date: str) -> Column:
        """The JAX that was the newest before a date; with no date, the newest of all."""
        regular = [release for release in self.releases("jax") if release.is_regular]
        if not regular:
            raise HarnessError("the index has no release of jax")
        earlier = [release for release in regular if not date or release.date < date]
        version = (earlier or regular[:1])[-1].version
        return Column(version, version)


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


class JaxLine(_ReleaseLine):
    """Each release with its era's companions, on one Python as far as wheels allow."""

    def __init__(self, subject: Subject, first: str, last: str) -> None:
        self._jaxlibs = subject.releases("jaxlib")
        versions = {release.version for release in subject.releases("jax") if release.is_regular}
        # Older releases need a jaxlib that the index has dropped.
        oldest = next((r.version for r in self._jaxlibs if r.version in versions), "")
        super().__init__(subject, "jax", first or oldest, last)
        served = Counter(minor for release in self.releases for minor in self._minors(release))
        self._held = max(MINORS, key=lambda minor: (served[minor], -abs(minor - PREFERRED_MINOR)))

    def jobs(self, point: int) -> Sequence[Job]:
        release, case = self.releases[point], self.subject.case
        column = Column(release.version, release.version)
        facts = Facts({"jax": release.version}, backend=self.subject.backend)
        is_pinned = any(pin.python and pin.when.holds(facts) for pin in case.pins)
        held = f"3.{self._held}"
        usual = self.subject.job(column)
        if is_pinned or self.subject.planner.python or self._held not in self._minors(release):
            return [usual]
        if held == choose_python(release.date, release.requires_python, case.requires_python):
            return [usual]
        return [self.subject.job(replace(column, python=held)), usual]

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


class PackageLine(_ReleaseLine):
    """Laid over one column where there is one, and else each release in its own era."""

    def __init__(
        self, subject: Subject, package: str, first: str, last: str, column: Column | None
    ) -> None:
        super().__init__(subject, package, first, last)
        self._column = column

    def jobs(self, point: int) -> Sequence[Job]:
        release = self.releases[point]
        pin = f"{self.package}=={release.version}"
        if self._column:
            return [with_sources(self.subject.job(self._column), [pin])]
        era = era_end(release, self.subject.releases(self.package))
        # A release may refuse the JAX that ended its era, but not the one that it was made for.
        columns = dict.fromkeys(map(self.subject.column_at, (era, release.date)))
        return [self._in_era(self.subject.job(column), pin, era) for column in columns]

    def _in_era(self, job: Job, pin: str, era: str) -> Job:
        if not isinstance(job.wanted, Request):
            return job
        requirements = (*without(job.wanted.requirements, [self.package]), pin)
        return replace(
            job, wanted=replace(job.wanted, requirements=requirements, era=era, locked=None)
        )
