"""The one door to environments: a request goes in, a usable environment comes out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.basics.caching import Once, Shelf
from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.requirements import name_of, versions_of, without
from harness.environments.checkouts import Checkouts
from harness.environments.eras import find_release
from harness.environments.index import Index, Release
from harness.environments.inspection import describe
from harness.environments.interpreters import Conda, Interpreters
from harness.environments.model import Environment, Request, Resolution
from harness.environments.overlay import overlay
from harness.environments.projects import Projects
from harness.environments.release_sources import ReleaseSources
from harness.environments.resolution_cache import ResolutionCache
from harness.environments.resolver import Resolver
from harness.environments.store import Store
from harness.environments.uv import Uv
from harness.processes.supervisor import Supervisor


@dataclass(frozen=True)
class Lease:
    """An environment that stays in the cache for as long as it is in use."""

    environment: Environment
    # What it was built from: the request or one of its fallbacks. None for an existing one.
    request: Request | None = None
    # The packages that it was asked to have, as against those that they brought along.
    asked_for: tuple[str, ...] = ()
    # To be called before anything runs in the environment.
    ensure_whole: Callable[[], None] = lambda: None


class Provider:
    def __init__(
        self, supervisor: Supervisor, cache: Path, wheels_only: bool = False, fresh: bool = False
    ) -> None:
        """`fresh` builds checkouts again, and resolves `latest` again."""
        self._supervisor = supervisor
        self._checkouts = cache / "checkouts"
        self._uv = uv = Uv(supervisor, cache, wheels_only)
        conda = Conda(supervisor, cache / "conda")
        interpreters = Interpreters(uv, conda)
        answers = Shelf(cache / "index")
        self._index = Index(uv, answers)
        resolutions = Shelf(cache / "index", "wheels only" if wheels_only else "")
        checkouts = Checkouts(uv, self._checkouts, fresh)
        self._resolver = Resolver(
            uv,
            self._index,
            interpreters,
            conda,
            ResolutionCache(uv, resolutions, fresh),
            checkouts,
        )
        self.projects = Projects(uv, interpreters, checkouts)
        self.release_sources = ReleaseSources(supervisor, self._index, self._checkouts)
        self._store = Store(cache / "environments", uv, interpreters, conda)
        self._once = Once()

    def releases(self, package: str, index: str = "", *, current: bool = False) -> list[Release]:
        """Its releases, oldest first. Unless `current`, the last answer serves in an outage."""
        return self._index.releases(package, index, or_stale=not current)

    def resolve(self, request: Request) -> Resolution:
        return self._resolver.resolve(request)

    def resolve_for_lock(self, request: Request) -> Resolution:
        """Asks the index anew, and leaves out the request's sources and CUDA plugin."""
        return self._resolver.resolve_base(request, fresh=True)

    def cuda_bytes(self, requests: Iterable[Request]) -> int:
        """The size of the CUDA wheels that these need and no kept environment has."""
        pins: set[str] = set()
        for request in requests:
            with suppress(HarnessError, Unavailable):
                pins.update(self._resolver.plugin_of(request)[1].pins if request.cuda else ())
        total = 0
        for pin in pins - self._store.installed():
            [(name, version)] = versions_of([pin]).items()
            with suppress(HarnessError):
                release = name != "jaxlib" and find_release(self.releases(name), version)
                total += release.size if release else 0
        return total

    def packages_of_sources(self, request: Request) -> list[str]:
        """The names of the packages that the request's sources provide."""
        python = self._resolver.python_for(request)
        return [source.name for source in self._resolver.sources_of(request, python)]

    def contents_of_sources(self, request: Request) -> list[str]:
        """For each of the request's sources, a text that changes with the code that it installs."""
        sources = self._resolver.sources_of(request, self._resolver.python_for(request))
        return [
            self._once.get(("contents", each.requirement, *request.sources), each.build.contents)
            if each.build
            else each.requirement
            for each in sources
        ]

    def existing(self, python: Path) -> Environment:
        """Describes the environment of an interpreter that is not ours."""
        return self._once.get(python, lambda: describe(self._supervisor, python))

    def discard(self, environment: Environment) -> None:
        """Removes one that will not be needed again, unless it is in use. Its wheels stay."""
        self._store.remove(environment.key)

    def remove_unused(self) -> int:
        """Removes the environments that no command is using, and counts those that are left."""
        self._store.evict(0)
        return self._store.count()

    @contextmanager
    def lease(self, wanted: Request | Path) -> Iterator[Lease]:
        """Builds or finds an environment, and holds it. A path names an existing interpreter."""
        with ExitStack() as held:
            if isinstance(wanted, Path):
                yield Lease(self.existing(wanted))
            else:
                yield self._take(wanted, held)

    def _take(self, request: Request, held: ExitStack) -> Lease:
        try:
            return self._build(replace(request, fallback=None), held)
        except (HarnessError, Unavailable):
            if request.fallback is None:
                raise
            return self._take(request.fallback, held)

    def _build(self, request: Request, held: ExitStack) -> Lease:
        resolution, index = self.resolve(request), request.index
        sources = self._resolver.sources_of(request, resolution.python) if request.sources else []
        names = (*map(name_of, request.requirements), *(source.name for source in sources))
        local = [source for source in sources if source.local]
        rest = replace(resolution, pins=tuple(without(resolution.pins, (s.name for s in local))))
        kept = held.enter_context(self._store.kept(rest, index))
        repair = partial(Once().get, None, partial(self._store.repair, kept, rest, index))
        if not local:
            return Lease(kept, request, names, repair)

        def build_overlay() -> Environment:
            repair()
            return overlay(kept, local, self._uv, self._checkouts)

        key = kept.key, *(source.requirement for source in local), *request.sources
        return Lease(self._once.get(key, build_overlay), request, names)
