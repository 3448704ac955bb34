"""From what is asked for (Request), through exact pins (Resolution), to an Environment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.basics.errors import Unavailable
from harness.corpus.conditions import Coordinates

ARCHIVE = "archive"
CONDA_FORGE = "conda-forge"


class NoWheel(Unavailable):
    """The index has nothing that fits, on this or any like machine."""


@dataclass(frozen=True)
class Resolution:
    python: str
    pins: tuple[str, ...]
    era: str = ""
    # Where a jaxlib that the index has dropped comes from: ARCHIVE or CONDA_FORGE.
    jaxlib_from: str = ""
    # Why there are no pins, where there can be none.
    unavailable: str = ""


@dataclass(frozen=True)
class Request:
    requirements: tuple[str, ...]
    # The JAX release whose era and Python apply; empty for a case that is not about JAX.
    jax: str = ""
    python: str = ""
    requires_python: str = ""
    # A cutoff to use in place of the JAX release's own.
    era: str = ""
    # Resolved as of today, anew on every run.
    moving: bool = False
    index: str = ""
    pre: bool = False
    # Paths, URLs and requirements laid over the rest, moving only what they must.
    sources: tuple[str, ...] = ()
    # The CUDA plugins that the device can use, best first. The first that exists is laid over.
    cuda: "tuple[Request, ...]" = ()
    # In one of those, JAX's extra that brings the plugin.
    plugin: str = ""
    locked: Resolution | None = None
    # Failing that, the lock of another platform, which this one has to match.
    locked_elsewhere: Resolution | None = None
    # uv's name of a platform to resolve for, in place of this one.
    platform: str = ""
    # The request that supplies all but the one requirement that it lacks, in place of an era.
    under: "Request | None" = None
    # What to build instead where this cannot be built.
    fallback: "Request | None" = None

    def with_sources(self, sources: Sequence[str]) -> "Request":
        fallback = self.fallback and self.fallback.with_sources(sources)
        return replace(self, sources=(*self.sources, *sources), fallback=fallback)


@dataclass(frozen=True)
class Environment:
    python: Path
    python_version: str
    packages: Mapping[str, str]
    commits: Mapping[str, str] = field(default_factory=dict)
    # Its sys.path.
    roots: tuple[str, ...] = ()
    # Its name in the cache; empty where its contents are not known well enough to cache results.
    key: str = ""

    def where(self, backend: str) -> Coordinates:
        return Coordinates(self.packages, self.python_version, backend)
