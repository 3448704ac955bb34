"""The one door to environments: a request goes in, a usable environment comes out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.caching import Once, Shelf
from harness.environments.conda import Conda
from harness.environments.index import Index
from harness.environments.inspection import describe
from harness.environments.interpreters import Interpreters
from harness.environments.model import Environment, Request
from harness.environments.resolver import Resolver
from harness.environments.store import Store
from harness.environments.uv import Uv
from harness.execution.process import Supervisor


@dataclass(frozen=True)
class Lease:
    environment: Environment
    # To be called before anything runs in the environment.
    ensure_whole: Callable[[], None] = lambda: None


class Provider:
    def __init__(self, supervisor: Supervisor, cache: Path) -> None:
        self.supervisor = supervisor
        self.uv = Uv(supervisor, cache)
        conda = Conda(supervisor, cache / "conda")
        self.interpreters = Interpreters(self.uv, conda)
        answers = Shelf(cache / "index")
        self.index = Index(self.uv, answers)
        self.resolver = Resolver(self.uv, self.index, self.interpreters, conda, answers)
        self.store = Store(cache / "environments", self.uv, self.interpreters, conda)
        self._once = Once()

    def existing(self, python: Path) -> Environment:
        return self._once.get(python, lambda: describe(self.supervisor, python))

    @contextmanager
    def lease(self, wanted: Request | Path) -> Iterator[Lease]:
        """A path is the interpreter of an environment that is taken as it is."""
        if isinstance(wanted, Path):
            yield Lease(self.existing(wanted))
            return
        resolution = self.resolver.resolve(wanted)
        sources = self.resolver.sources_of(wanted, resolution.python) if wanted.sources else []
        if any(source.local for source in sources):
            with self.store.temporary(resolution, wanted.index) as environment:
                yield Lease(environment)
            return
        with self.store.kept(resolution, wanted.index) as kept:
            checks = Once()

            def mend() -> None:
                self.store.mend(kept, resolution, wanted.index)

            yield Lease(kept, lambda: checks.get(None, mend))
