"""Finds a jaxlib that the index has dropped: on JAX's archive index, or on conda-forge."""

import os

from packaging.version import Version

from harness.basics.errors import HarnessError
from harness.environments.index import Index

ARCHIVE_INDEX = "https://us-python.pkg.dev/ml-oss-artifacts-published/jax/simple/"
# The index keeps every jaxlib from here on.
FIRST_KEPT = Version("0.4.18")
# The oldest jaxlib that a JAX release accepts, where that is known to be older than its own.
_MINIMUM = {"0.3.25": "0.3.22"}


def archive_index() -> str:
    """The URL of JAX's archive index; empty where the user has turned it off."""
    return os.environ.get("JAXBUGS_ARCHIVE_INDEX", ARCHIVE_INDEX)


def archive_options() -> list[str]:
    # The archive also has stale copies of other packages, so take only jaxlib's page.
    return [f"--find-links={archive_index().rstrip('/')}/jaxlib/"]


def archive_has_jaxlib(client: Index) -> bool:
    try:
        index = archive_index().rstrip("/")
        return bool(index and client.files(f"{index}/jaxlib/", "jaxlib"))
    except HarnessError:
        return False


def minimum_jaxlib(jax: str) -> str:
    return _MINIMUM.get(jax, jax)


def conda_specs(python: str, jaxlib: str) -> tuple[str, str]:
    return f"python={python}", f"jaxlib={jaxlib}=cpu*"
