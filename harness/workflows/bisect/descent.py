"""From a change between two releases down to the package, and the commit, that made it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness.basics.errors import HarnessError, InputError
from harness.corpus.requirements import name_of
from harness.environments.resolver import JAX_WHEELS
from harness.workflows.bisect.bisection import Transition
from harness.workflows.bisect.repository import Commit
from harness.workflows.bisect.workflow import BisectOptions, Timeline, bisect
from harness.workflows.shared.session import Session

MAX_SUSPECTS = 4
# A checkout of a package, if one is to be had.
RepositoryFor = Callable[[str], Path | None]


@dataclass(frozen=True)
class Origin:
    """A change between two releases of `timeline.package`, and what is known below that."""

    timeline: Timeline
    change: Transition
    commit: Commit | None = None
    # The two releases between which jaxlib makes the change, where no commit of JAX does.
    jaxlib: tuple[str, str] | None = None
    # Why there is no commit, though there was a repository.
    doubt: str = ""

    @property
    def package(self) -> str:
        """The package that makes the change. Empty where no run told the movers apart."""
        if self.jaxlib:
            return "jaxlib"
        return self.timeline.package if self.change.cause == "this" else ""

    @property
    def versions(self) -> tuple[str, str]:
        return self.timeline.labels[self.change.before], self.timeline.labels[self.change.after]


def origins(
    session: Session, options: BisectOptions, timeline: Timeline, repository_for: RepositoryFor
) -> Iterator[Origin]:
    """Follows each change of a timeline down to its package and, with a checkout, its commit."""
    for change in timeline.changes:
        origin, own = (
            Origin(timeline, change),
            replace(options, scenario=change.scenario, write=False),
        )
        if change.cause != "this" and timeline.package == "jax":
            origin, own = _in_companion(session, own, origin)
        if origin.package and (repo := repository_for(origin.package)):
            origin = _in_commits(session, own, origin, repo)
        yield origin


def _in_companion(
    session: Session, options: BisectOptions, origin: Origin
) -> tuple[Origin, BisectOptions]:
    case = session.workspace.select_one(options.pattern)
    named = set(map(name_of, case.dependencies))
    moved = {
        n: v for n, v in origin.change.also_changed.items() if n not in (*JAX_WHEELS, "python")
    }
    # The libraries that it imports first, but those that everything has last.
    suspects = sorted(
        moved, key=lambda n: (n in ("numpy", "scipy"), n not in named, n != "equinox")
    )
    for name in suspects[:MAX_SUSPECTS]:
        old, new = moved[name]
        if not (old and new):
            continue
        for jax in reversed(origin.versions):
            own = replace(options, package=name, jax=jax, first=old, last=new)
            try:
                timeline = bisect(session, own)
            except (HarnessError, InputError):
                continue
            for change in timeline.changes:
                if change.cause == "this" and _is_alike(origin, Origin(timeline, change)):
                    return Origin(timeline, change), own
    return origin, options


def _in_commits(session: Session, options: BisectOptions, origin: Origin, repo: Path) -> Origin:
    first, last = origin.versions
    try:
        timeline = bisect(session, replace(options, repo=repo, first=first, last=last))
    except (HarnessError, InputError) as error:
        return replace(origin, doubt=str(error).rstrip("."))
    alike = [each for each in timeline.changes if _is_alike(origin, Origin(timeline, each))]
    if len(alike) != 1:
        return replace(origin, doubt="its commits do not show the same change in one step")
    [change] = alike
    if change.jaxlib:
        return replace(origin, jaxlib=change.jaxlib)
    if change.after - change.before > 1:
        ends = (timeline.labels[point][:10] for point in (change.before, change.after))
        return replace(
            origin, doubt=f"the commits between {' and '.join(ends)} could not be tested"
        )
    if change.cause != "this":
        return replace(origin, doubt="other packages move at the same commit")
    return replace(origin, commit=change.commit)


def _is_alike(one: Origin, other: Origin) -> bool:
    mine, theirs = (each.timeline.searches[each.change.scenario].states for each in (one, other))
    sides = (one.change.before, other.change.before), (one.change.after, other.change.after)
    return all(mine[a].is_alike(theirs[b]) for a, b in sides)
