"""What `explain` found. The field names are those of its JSON."""

from dataclasses import dataclass, field
from enum import StrEnum

USER = "user"


class LeakConclusion(StrEnum):
    LEAK = "leak"
    NO_LEAK = "no leak"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True, kw_only=True)
class Tracer:
    transformation: str | None
    function: str | None
    defined_at: str | None
    # With its pytree path. An intermediate value has `made_at` instead.
    argument: str | None
    aval: str
    made_at: str | None
    # The user's nearest line, where `made_at` is a library's.
    called_from: str | None


@dataclass(frozen=True)
class Workaround:
    scenario: str
    env: dict[str, str]
    works: bool
    # From a recorded run on this JAX release, and not merely from the case's `known_failures`.
    seen: bool


@dataclass(frozen=True)
class KnownCase:
    id: str
    issue: str
    workarounds: list[Workaround]


@dataclass(frozen=True, kw_only=True)
class Leak(Tracer):
    """The tracers of one holder; the inherited fields describe the first."""

    scenario: str
    holder: str
    # USER, "jax", "python", "unknown" or a library's import name.
    owner: str
    owner_at: str | None
    # The owner only handed JAX a closure or an object, and JAX keeps it.
    kept_by_jax: bool
    count: int
    tracers: list[Tracer]
    cases: list[KnownCase] = field(default_factory=list)


@dataclass(frozen=True)
class Watched:
    scenario: str
    traces: int = 0
    # Why this run cannot show that nothing else leaks; empty where it can.
    doubt: str = ""


@dataclass(frozen=True)
class Explanation:
    case: str
    jax: str
    python: str
    leaks: list[Leak]
    scenarios: list[Watched]

    @property
    def conclusion(self) -> LeakConclusion:
        if self.leaks:
            return LeakConclusion.LEAK
        is_in_doubt = any(watched.doubt for watched in self.scenarios)
        return LeakConclusion.INCONCLUSIVE if is_in_doubt else LeakConclusion.NO_LEAK
