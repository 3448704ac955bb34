"""A release's era: how long it was the newest, and the Python that suits it."""

from collections.abc import Iterable, Sequence
from datetime import date

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from harness.basics.errors import HarnessError, Unavailable
from harness.environments.index import Release

# One Python for as many releases as possible, so that neighbouring columns differ in JAX alone.
PREFERRED_MINOR = 11
MINORS = range(7, 30)


def find_release(releases: Iterable[Release], version: str) -> Release | None:
    number = Version(version)
    return next((release for release in releases if release.number == number), None)


def era_end(release: Release, releases: Sequence[Release]) -> str:
    """When the first higher, unyanked release came out on a later day; empty if none has."""
    higher = [other for other in releases if other.is_regular and other.number > release.number]
    if higher and not (release.date and all(other.date for other in higher)):
        raise HarnessError(
            f"the index gives no upload times, so the era of {release.version} is unknown; "
            "use an index that does, or a locked column"
        )
    return min((other.date for other in higher if other.date[:10] > release.date[:10]), default="")


def allows(requires_python: str, python: str) -> bool:
    """Whether some patch release of a major.minor Python is in the range."""
    specifier = SpecifierSet(requires_python)
    return specifier.contains(f"{python}.99") or specifier.contains(python)


def choose_python(era: str, jax_requires: str, case_requires: str = "") -> str:
    """The allowed Python that is nearest to the preferred one, or to the era's if that is older."""
    wanted = min(PREFERRED_MINOR, _established_minor(era)) if era else PREFERRED_MINOR
    for_jax, for_case = _allowed_minors(jax_requires), _allowed_minors(case_requires)
    # A case's cap is there for `uv run` in its own era, and must not keep it off later releases.
    is_outgrown = for_jax and for_case and max(for_case) < min(for_jax)
    allowed = for_jax if is_outgrown else for_jax & for_case
    if not allowed:
        ranges = " and ".join(filter(None, (jax_requires, case_requires)))
        raise Unavailable(f"no Python satisfies {ranges}")
    return f"3.{min(sorted(allowed), key=lambda minor: abs(minor - wanted))}"


def _allowed_minors(requires_python: str) -> set[int]:
    return {minor for minor in MINORS if allows(requires_python, f"3.{minor}")}


def _established_minor(era: str) -> int:
    # Python 3.N comes out in October of 2011 + N, and has most wheels by the next May.
    day = date.fromisoformat(era[:10])
    return day.year - (2012 if day.month >= 5 else 2013)


def newest_before(releases: Sequence[Release], time: str) -> Release | None:
    """The newest unyanked release at that time, else the first. With no time, the newest."""
    regular = [release for release in releases if release.is_regular]
    earlier = [release for release in regular if not time or release.date < time]
    return earlier[-1] if earlier else next(iter(regular), None)


def first_installable_jax(releases: Sequence[Release], jaxlibs: Sequence[Release]) -> str:
    """The oldest JAX release whose jaxlib the index still has; empty if there is none."""
    versions = {release.version for release in releases if release.is_regular}
    return next((jaxlib.version for jaxlib in jaxlibs if jaxlib.version in versions), "")
