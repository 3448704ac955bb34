"""Makes a job for each case, column and backend, and works out what its environment asks for."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from packaging.version import Version

from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.case import Case
from harness.corpus.conditions import Coordinates
from harness.corpus.requirements import name_of, pinned_version, versions_of, without
from harness.environments.cuda import CUDA_LOCK, lock_key, plugin_request, usable_extras
from harness.environments.eras import era_end, find_release, newest_before
from harness.environments.lock_files import Locks
from harness.environments.model import Request
from harness.environments.provider import Provider
from harness.environments.sources import check_source
from harness.plan.columns import JAX, LATEST, REPORTED, Column, own_columns
from harness.plan.jobs import Job
from harness.plan.options import Options
from harness.plan.releases import is_version
from harness.processes.gpus import find_gpus
from harness.verdict.outcome import ONLY_ON_THE_CPU, errored, skipped


@dataclass(frozen=True)
class Planner:
    environments: Provider
    locks: Locks
    # --python and --with, which apply to every column.
    python: str = ""
    extras: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)
    backend_required: bool = False

    def plan(
        self, cases: Sequence[Case], columns: Sequence[Column], backends: Sequence[str]
    ) -> list[Job]:
        return [
            self.job(case, column, backend)
            for case in cases
            for column in columns
            if column.covers(case)
            # A case outside JAX has no backend to choose.
            for backend in backends
            if backend == "cpu" or not case.columns
        ]

    def job(self, case: Case, column: Column, backend: str = "cpu") -> Job:
        """The job of one cell. Where the cell cannot run, the job carries the reason."""
        job = Job(
            case, column, backend, options=self.options, backend_required=self.backend_required
        )
        if backend == "gpu" and all(scenario.selects_the_cpu for scenario in case.scenarios):
            return replace(job, refusal=ONLY_ON_THE_CPU)
        if backend == "gpu" and not find_gpus():
            why = "no GPU: nvidia-smi is absent or lists none"
            return replace(job, refusal=errored(why) if self.backend_required else skipped(why))
        try:
            if missing := [name for name in case.programs if not shutil.which(name)]:
                raise Unavailable(f"needs {' and '.join(missing)}, not found on PATH")
            is_own = column.existing and case.columns
            variables = (self._own_column_in(case, column) if is_own else column).variables
            wanted = column.existing or self.request(case, column, backend)
        except Unavailable as error:
            return replace(job, refusal=skipped(str(error)))
        except HarnessError as error:
            return replace(job, refusal=errored(str(error)))
        return replace(job, wanted=wanted, variables=variables)

    def request(self, case: Case, column: Column, backend: str = "cpu") -> Request:
        """What the cell's environment must hold, with its pins where a lock has them."""
        if column.over:
            choices = [_laid_over(self.request(case, column.over, backend), column)]
        else:
            era, releases = self._era_and_jax(case, column)
            others = case.other_dependencies
            variants = [case, *(replace(case, dependencies=each) for each in others)]
            choices = [
                self._request(v, column, backend, era, j) for v in variants for j in releases
            ]
        if backend == "gpu":
            choices = [replace(request, cuda=self._plugins(request)) for request in choices]
        unlocked = choices[-1]
        for better in reversed(choices[:-1]):
            unlocked = replace(better, fallback=unlocked)
        if not column.is_lockable:
            return unlocked
        for request in choices:
            if locked := self.locks.find(column.lock_name, case.id, request):
                return replace(request, locked=locked)
            if other := self.locks.find_elsewhere(column.lock_name, case.id, request):
                return replace(request, locked_elsewhere=other)
        return unlocked

    def _plugins(self, request: Request) -> tuple[Request, ...]:
        gpus = find_gpus()
        plugins = [plugin_request(request, extra, gpus) for extra in usable_extras(gpus)]
        if request.moving or request.index or request.pre:
            return tuple(plugins)
        return tuple(replace(p, locked=self.locks.find(CUDA_LOCK, lock_key(p), p)) for p in plugins)

    def jax_at(self, time: str) -> str:
        """The JAX release that was the newest then; with no time, the newest of all."""
        release = newest_before(self.environments.releases(JAX), time)
        if release is None:
            raise HarnessError("the index has no release of jax")
        return release.version

    def _era_and_jax(self, case: Case, column: Column) -> tuple[str, list[str]]:
        """The cutoff (empty: JAX's own, or today), and the JAX release, perhaps with a fallback."""
        if column.era is not None:
            return column.era, ["" if case.columns else self.jax_at(column.era)]
        if column.package == JAX:
            # The resolver finds this era, and only if no lock spares it the index.
            return "", [self._jax_release(case, column)]
        releases = self.environments.releases(column.package, column.index)
        release = find_release(releases, column.version)
        if release is None:
            raise HarnessError(f"the index has no {column.package} {column.version}")
        era = era_end(release, releases)
        # A release may refuse the JAX that ended its era, but not the one that it was made for.
        return era, list(dict.fromkeys(map(self.jax_at, (era, release.date))))

    def _request(self, case: Case, column: Column, backend: str, era: str, jax: str) -> Request:
        pins = [
            pin for pin in case.pins if pin.when.holds(Coordinates({JAX: jax}, backend=backend))
        ]
        reported = case.reported if column.version == REPORTED else ()
        forks = [
            check_source(text, f"{case.path}: [tool.uv.sources]") for text in case.sources.values()
        ]
        extras = (*forks, *column.extras, *self.extras)
        # A bare name only adds a package, from the era; anything else replaces one.
        names = [extra for extra in extras if extra.replace("-", "_").isidentifier()]
        requirements = [
            *without(case.dependencies, [*case.sources, *(["jaxlib"] if jax else [])]),
            *column.requirements,
            *(requirement for pin in pins for requirement in pin.require),
            *names,
        ]
        requirements = [*without(requirements, _exact(reported)), *without(reported, ["python"])]
        # The column decides its anchor and JAX, whatever versions a script was written for.
        if column.era is None and column.package != JAX:
            requirements = [*without(requirements, [column.package]), column.pin]
        if jax:
            # The `cpu` extra picks the jaxlib that goes with the release, which may lag behind it.
            has_jaxlib = "jaxlib" in _exact(requirements)
            requirements = without(requirements, [JAX])
            requirements.append(f"jax=={jax}" if has_jaxlib else f"jax[cpu]=={jax}")
        pythons = (
            self.python,
            column.python,
            versions_of(reported).get("python", ""),
            *(pin.python for pin in pins),
        )
        return Request(
            requirements=tuple(sorted(set(requirements))),
            jax=jax,
            python=next(filter(None, pythons), ""),
            requires_python=case.requires_python,
            era=era,
            moving=column.version == LATEST,
            index=column.index,
            pre=column.pre,
            sources=tuple(extra for extra in extras if extra not in names),
        )

    def _jax_release(self, case: Case, column: Column) -> str:
        if column.version == REPORTED:
            return versions_of(case.reported)[JAX]
        if column.version != LATEST:
            return column.version
        for release in reversed(self.environments.releases(JAX, column.index, current=True)):
            if release.is_regular or (column.pre and not release.yanked):
                return release.version
        raise HarnessError("the index has no release of jax")

    def _own_column_in(self, case: Case, existing: Column) -> Column:
        """The case's own column whose packages an existing environment has."""
        assert existing.existing
        packages = self.environments.existing(existing.existing).packages
        for own in own_columns([case]):
            wanted = versions_of(own.requirements).items()
            if all(n in packages and v in ("", packages[n].partition("+")[0]) for n, v in wanted):
                return own
        choices = " or ".join(", ".join(own.requirements) for own in case.columns)
        raise Unavailable(f"needs {choices}, which this environment lacks")


def _laid_over(under: Request, column: Column) -> Request:
    requirements = tuple(sorted([*without(under.requirements, [column.package]), column.pin]))
    # The column decides its anchor, whatever --with says.
    sources = [s for s in under.sources if "/" in s or name_of(s) != column.package]
    return replace(
        under,
        requirements=requirements,
        sources=tuple(sources),
        locked=None,
        locked_elsewhere=None,
        under=under,
    )


def _exact(requirements: Sequence[str]) -> set[str]:
    return {name_of(requirement) for requirement in requirements if pinned_version(requirement)}


def uses(planner: Planner, case: Case, package: str) -> bool:
    """Whether a case uses a package, by naming it or through another that does."""
    if case.columns:
        return False
    if package in map(name_of, (*case.dependencies, "jax", "jaxlib")):
        return True
    # A lock answers without the index, and alike on every machine.
    for column in sorted(filter(is_version, planner.locks.columns()), key=Version, reverse=True):
        if pins := planner.locks.pins_of(column, case.id):
            return package in map(name_of, pins)
    try:
        request = planner.request(case, Column(LATEST, LATEST))
        return package in map(name_of, planner.environments.resolve(request).pins)
    except (HarnessError, Unavailable):
        return False
