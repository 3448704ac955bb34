"""Small questions about requirement strings."""

from collections.abc import Iterable
from functools import cache

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


@cache
def name_of(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


@cache
def pinned_version(requirement: str) -> str:
    """The version of a `name==version` requirement, else empty."""
    exact = (s.version for s in Requirement(requirement).specifier if s.operator == "==")
    return next((version for version in exact if "*" not in version), "")


def major_minor(version: str) -> str:
    """3.11 of 3.11.9."""
    return ".".join(version.split(".")[:2])


def versions_of(requirements: Iterable[str]) -> dict[str, str]:
    """By package, the pinned version; empty for one that is not pinned."""
    return {name_of(requirement): pinned_version(requirement) for requirement in requirements}


def without(requirements: Iterable[str], names: Iterable[str]) -> list[str]:
    dropped = set(names)
    return [requirement for requirement in requirements if name_of(requirement) not in dropped]
