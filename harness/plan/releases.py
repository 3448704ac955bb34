"""Releases as users name them: one version, `latest`, or a range."""

from collections.abc import Sequence

from packaging.version import InvalidVersion, Version

from harness.basics.errors import InputError
from harness.environments.eras import find_release
from harness.environments.index import Release
from harness.plan.columns import LATEST


def known_release(package: str, releases: Sequence[Release], text: str, place: str) -> Release:
    """The release that a user's text names. An unknown one is refused, with the nearest."""
    regular = [release for release in releases if release.is_regular] or list(releases)
    if not regular:
        raise InputError(f"{place}: the index has no release of {package!r}; check the name.")
    if text.lower() == LATEST:
        return regular[-1]
    if not is_version(text):
        raise InputError(f"{place}: {text!r} is no version; write one like {regular[-1].version}.")
    if found := find_release(releases, text):
        return found
    below = [release for release in regular if release.number < Version(text)]
    near = below[-1] if below else regular[0]
    raise InputError(f"{place}: {package} has no release {text}; did you mean {near.version!r}?")


def releases_between(
    package: str, releases: Sequence[Release], first: str, last: str, place: str
) -> list[Release]:
    """From `first` to `last`; an empty end is open. A yanked release counts only as an end."""
    high = known_release(package, releases, last or LATEST, place).number
    low = known_release(package, releases, first, place).number if first else Version("0")
    if low > high:
        raise InputError(f"{place}: {low} comes after {high}; give the older release first.")
    inside = (release for release in releases if low <= release.number <= high)
    return [release for release in inside if release.is_regular or release.number in (low, high)]


def is_version(text: str) -> bool:
    try:
        Version(text)
    except (InvalidVersion, ValueError):
        return False
    return True
