"""Where `add` looks for a report's bug: on its own versions first, and then a little way around."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.basics.errors import InputError
from harness.corpus.requirements import name_of, versions_of, without
from harness.corpus.script import distribution_of
from harness.environments.eras import find_release, first_installable_jax, newest_before
from harness.environments.index import Release
from harness.intake.report import ISSUE_URL, BugReport
from harness.plan.columns import JAX, LATEST, REPORTED
from harness.plan.releases import known_release
from harness.workflows.shared.session import Session

OLDER_COMPANIONS = 6
OLDER_SERIES = 10
# Their releases follow JAX's, or are too many to walk.
_NOT_WALKED = ("jax", "jaxlib", "numpy", "scipy", "python")


@dataclass(frozen=True)
class Candidate:
    """One way to run the report's code."""

    # What the case's `reported` would be.
    pins: tuple[str, ...]
    variables: Mapping[str, str]
    # False once the search has left the versions that the report states, or that its date gives.
    is_as_reported: bool = True

    def with_pin(self, package: str, version: str) -> "Candidate":
        # Another JAX needs its own jaxlib, and perhaps another Python and NumPy.
        others = without(self.pins, _NOT_WALKED if package == JAX else [package])
        pins = sorted(
            [*others, f"{package}=={version}"], key=lambda pin: not pin.startswith("jax==")
        )
        return Candidate(tuple(pins), self.variables, is_as_reported=False)

    def __str__(self) -> str:
        return ", ".join(pin.replace("==", " ") for pin in self.pins)


@dataclass(frozen=True)
class CandidateVersions:
    session: Session
    report: BugReport
    # The release that the report or the draft states, and --jax and --python.
    stated: str
    jax: str
    python: str

    def first(self, companions: Sequence[str], variables: Mapping[str, str]) -> Candidate:
        """The report's own versions, as far as --jax and --python leave them."""
        version = self._release()
        if self.stated not in ("", version):
            companions = without(companions, ["jaxlib"])
        pins = [f"jax=={version}", *companions]
        if self.python:
            pins = [*without(pins, ["python"]), f"python=={self.python}"]
        return Candidate(tuple(pins), variables)

    def of_its_date(self, dependencies: Sequence[str]) -> list[str]:
        """Pins of a script's libraries, where its `exclude-newer` alone chooses JAX."""
        report = self.report
        if report.text or not report.date or self.stated or self.jax or report.jax_range:
            return []
        names = (name_of(each) for each in dependencies if each.lower() == name_of(each))
        releases = self.session.environments.releases
        found = {n: newest_before(releases(n), report.date) for n in names if n not in _NOT_WALKED}
        return [f"{name}=={release.version}" for name, release in found.items() if release]

    def named(self, first: Candidate) -> set[str]:
        """The packages whose versions the report or the user chose, and we did not."""
        pinned = set(versions_of(first.pins))
        return pinned if self.stated or self.jax or self.report.jax_range else pinned - {JAX}

    def further(self, first: Candidate, ran_on: Mapping[str, str]) -> Iterator[Candidate]:
        """What to try next, the likeliest first. `ran_on` is empty if `first` could not run."""
        version = versions_of(first.pins)[JAX]
        if not ran_on and len(first.pins) > 1:
            yield replace(first, pins=first.pins[:1])
        # Each pin costs an environment of its own, so the rest of a `pip freeze` is a second try.
        if version == self.stated and (more := self._other_differences(first, ran_on)):
            yield replace(first, pins=(*first.pins, *more))
        if first.variables and self.report.variables:
            kept = {k: v for k, v in first.variables.items() if k not in self.report.variables}
            yield replace(first, variables=kept)
        if not self.report.text:
            return
        releases = [] if self.jax else self._installable()
        for other in self.report.also_broken[:2]:
            if find_release(releases, other):
                yield replace(first.with_pin(JAX, other), is_as_reported=True)
        for package in self._suspects(first, ran_on):
            older = [r for r in self._regular(package) if r.number < Version(ran_on[package])]
            yield from (first.with_pin(package, r.version) for r in older[::-1][:OLDER_COMPANIONS])
        working = self.report.working.get(JAX)
        is_nightly = f"{version}.dev" in self.report.text
        for place, release in enumerate(self._around(releases, Version(version))):
            # Any neighbour stands in for a release that cannot run, and the nearest for a nightly.
            stands_in = not ran_on or (is_nightly and not place)
            if release.version != working:
                yield replace(first.with_pin(JAX, release.version), is_as_reported=stands_in)

    def _release(self) -> str:
        releases, place = self.session.environments.releases(JAX), self.report.place
        if self.jax not in ("", REPORTED):
            return known_release(JAX, releases, self.jax, "--jax").version
        if not self.stated:
            wanted = self.report.jax_range
            allowed = [r for r in releases if SpecifierSet(wanted).contains(r.number, True)]
            if releases and not allowed:
                raise InputError(f"{place}: no release fits jax{wanted}; name one with --jax.")
            current = [release for release in allowed if release.date < self.report.date]
            return known_release(JAX, current or allowed, LATEST, place).version
        try:
            return known_release(JAX, releases, self.stated, place).version
        except InputError as error:
            # A nightly may carry a number that was never released.
            earlier = [r for r in self._regular(JAX) if r.number < Version(self.stated)]
            if self.report.text and earlier:
                return earlier[-1].version
            raise InputError(f"{error} Name the release with --jax.") from None

    def _regular(self, package: str) -> list[Release]:
        return [r for r in self.session.environments.releases(package) if r.is_regular]

    def _installable(self) -> list[Release]:
        releases = self._regular(JAX)
        first = first_installable_jax(releases, self.session.environments.releases("jaxlib"))
        return [release for release in releases if release.number >= Version(first or "0")]

    def _around(self, releases: Sequence[Release], version: Version) -> list[Release]:
        older = [release for release in releases if release.number < version][::-1]
        newer = [release for release in releases if release.number > version]
        if self.stated or self.report.date:
            return [*older[:1], *newer[:1], *older[1:2]]
        # With no version and no date: the last of each series, and every tenth of a long one.
        series = {(*r.number.release[:2], r.number.micro // 10): r for r in reversed(older)}
        return list(series.values())[::-1][:OLDER_SERIES]

    def _suspects(self, first: Candidate, ran_on: Mapping[str, str]) -> list[str]:
        """The package in the traceback, or that the report was filed with, if it is not pinned."""
        link = ISSUE_URL.match(self.report.url)
        names = [*map(distribution_of, reversed(self.report.modules)), link["repo"] if link else ""]
        settled = {*versions_of(first.pins), *_NOT_WALKED}
        return [name for name in names if name in ran_on and name not in settled][:1]

    def _other_differences(self, first: Candidate, ran_on: Mapping[str, str]) -> list[str]:
        """Only what was installed anyway, so no name comes from the report unconfirmed."""
        settled = {*versions_of(first.pins), "jaxlib"}
        return [
            f"{name}=={version}"
            for name, version in self.report.versions.items()
            if name not in settled and ran_on.get(name, version) != version
            if name != "python" or re.fullmatch(r"3\.([7-9]|[1-9]\d)", version)
        ]
