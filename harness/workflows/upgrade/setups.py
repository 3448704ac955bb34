"""The packages to install beside each JAX: the project's own today, with as few moved as can be."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from packaging.requirements import Requirement
from packaging.version import Version

from harness.corpus.requirements import name_of, versions_of, without
from harness.environments.model import NoWheel, Request, Resolution
from harness.environments.projects import Projects, Wish
from harness.environments.uv import Conflict
from harness.workflows.shared.project_needs import unbound
from harness.workflows.upgrade.model import Move
from harness.workflows.upgrade.project import Point, Pythons

# What is released as one with JAX, and so is no companion of it.
OF_JAX = ("jax", "jaxlib")
RUNNER = ("pytest", "pytest-xdist")
_OF_AN_ACCELERATOR = re.compile(r"jax-(cuda|rocm|metal).*|libtpu.*|nvidia-.*")


@dataclass(frozen=True)
class Setup:
    """One environment to run the suite in."""

    # What answers call its JAX.
    name: str
    python: str
    pins: tuple[str, ...]
    index: str = ""
    sources: tuple[str, ...] = ()
    # The resolver's reason, where a dependency's bound on JAX had to be overridden.
    overridden: str = field(default="", compare=False)

    def request(self, changes_jax: bool) -> Request:
        """With `changes_jax`, its sources may replace the JAX of its pins."""
        fixed = [] if changes_jax else [pin for pin in self.pins if name_of(pin) in OF_JAX]
        locked = Resolution(self.python, self.pins)
        return Request(
            tuple(fixed), python=self.python, index=self.index, sources=self.sources, locked=locked
        )

    def taking(self, other: "Setup", names: Iterable[str]) -> "Setup":
        """Itself, with the other's versions of these packages, and all that only the other has."""
        names = set(names)
        taken = names | (versions_of(other.pins).keys() - versions_of(self.pins).keys())
        pins = [*without(self.pins, taken), *(p for p in other.pins if name_of(p) in taken)]
        python = other.python if "python" in names else self.python
        return replace(self, python=python, pins=tuple(sorted(pins)))


class Setups:
    def __init__(
        self,
        projects: Projects,
        pythons: Pythons,
        requirements: Sequence[str],
        sources: Mapping[str, str],
        own_name: str,
    ) -> None:
        """`sources` are laid over every side, by the package that each provides."""
        self._projects = projects
        self._pythons = pythons
        self._sources = tuple(sources.values())
        self.requirements = without(requirements, sources)
        wanted = without(self.requirements, OF_JAX)
        self._wanted = [each for each in wanted if not _OF_AN_ACCELERATOR.fullmatch(name_of(each))]
        # A dependency may need the project itself, which must not come from the index.
        provided = filter(None, [own_name, *sources])
        self._left_out = tuple(f"{name}; sys_platform == 'none'" for name in provided)

    def first(self, point: Point, installed: Mapping[str, str], era: str) -> Setup:
        """The old side. What the project does not pin comes from the release's era."""
        kept = {n: Version(v).public for n, v in installed.items() if n != "jax"}
        wish = self._wish(point, self._pythons.first, [f"{n}=={v}" for n, v in kept.items()])
        if Version(installed.get("jax", "0")).public == point.release.version and "jaxlib" in kept:
            # The `cpu` extra would pick the jaxlib, where the project has picked its own.
            exact = (f"jax=={point.release.version}", f"jaxlib=={kept['jaxlib']}")
            wish = replace(wish, requirements=(*without(wish.requirements, OF_JAX), *exact))
        timeless = tuple(sorted({*OF_JAX, *kept}))
        in_era = [replace(wish, era=era, timeless=timeless)] if era else []
        return self._solved(point, wish, in_era)

    def later(self, point: Point, first: Setup, newest: Sequence[str] = ()) -> Setup:
        """Another release, beside the old side's packages. Those in `newest` are upgraded."""
        python = self._pythons.nearest(point.release, first.python)
        kept = without(first.pins, [*OF_JAX, *newest])
        # Left to itself, a resolver escapes a cap on JAX by going back to before the cap.
        floors = [f"{name}>={version}" for name, version in versions_of(kept).items() if version]
        wish = replace(self._wish(point, python, kept), constraints=tuple(floors))
        if newest:
            free = (*without(wish.requirements, newest), *newest)
            wish = replace(wish, requirements=free)
        return self._solved(point, wish)

    def forbidding(self, versions: Mapping[str, str], python: str) -> list[str]:
        """The project's requirements that these versions do not meet."""
        unmet = []
        for requirement in map(Requirement, dict.fromkeys(self.requirements)):
            marker, version = requirement.marker, versions.get(name_of(requirement.name))
            where = {"python_version": python, "python_full_version": f"{python}.0"}
            applies = version and (marker is None or marker.evaluate(where))
            if applies and not requirement.specifier.contains(version or "", prereleases=True):
                unmet.append(f"{requirement.name}{requirement.specifier}")
        return unmet

    def _wish(self, point: Point, python: str, preferences: Sequence[str]) -> Wish:
        requirements = (*self._wanted, *RUNNER, f"jax[cpu]=={point.release.version}")
        return Wish(
            requirements,
            python,
            tuple(preferences),
            overrides=self._left_out,
            index=point.index,
            pre=point.pre,
        )

    def _solved(self, point: Point, wish: Wish, before: Sequence[Wish] = ()) -> Setup:
        """Gives up one thing after another: the era, the project's bounds, its dependencies'."""
        jax = [each for each in wish.requirements if name_of(each) in OF_JAX]
        free = (*map(unbound, without(wish.requirements, OF_JAX)), *jax)
        loose = replace(wish, requirements=free)
        sources = (*self._sources, *point.sources)
        setup = Setup(point.name, wish.python, (), point.index, sources)
        for each in (*before, wish):
            with suppress(Conflict, NoWheel):
                return replace(setup, pins=self._projects.resolve(each))
        try:
            return replace(setup, pins=self._projects.resolve(loose))
        except (Conflict, NoWheel) as error:
            reason = str(error)
        alone = self._projects.resolve(replace(wish, requirements=tuple(jax), constraints=()))
        pair = [pin for pin in alone if name_of(pin) in OF_JAX]
        forced = replace(
            loose,
            requirements=(*without(free, OF_JAX), *pair),
            overrides=(*wish.overrides, *pair),
        )
        return replace(setup, pins=self._projects.resolve(forced), overridden=reason)


def moves(before: Mapping[str, str], after: Mapping[str, str]) -> list[Move]:
    """Each companion of JAX that came, went or has another version."""
    names = sorted({*before, *after} - {*OF_JAX})
    pairs = (Move(name, before.get(name, ""), after.get(name, "")) for name in names)
    return [move for move in pairs if move.before != move.after]
