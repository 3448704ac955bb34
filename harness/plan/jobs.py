"""Plans a job for each case, column and backend: its scenarios and the environment they need."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from harness.corpus.case import Case
from harness.corpus.conditions import Facts
from harness.corpus.requirements import name_of, pinned_version, versions_of, without
from harness.environments.locks import Locks
from harness.environments.model import Request
from harness.environments.provider import Provider
from harness.errors import HarnessError, Unavailable
from harness.execution.gpus import cuda_extra, find_gpus
from harness.plan.columns import LATEST, REPORTED, Column
from harness.verdict.outcome import Outcome, errored, skipped


@dataclass(frozen=True, eq=False)
class Job:
    """A scenario and its controls always share a job, so they see the same environment."""

    case: Case
    column: Column
    backend: str
    # A request, or the interpreter of an existing environment; None where `refusal` says why not.
    wanted: Request | Path | None = None
    refusal: Outcome | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    # The user named the backend, so its absence is an error.
    backend_required: bool = False


def with_sources(job: Job, sources: Sequence[str]) -> Job:
    """The same job in an environment that differs only by the sources and what they force."""
    if not isinstance(job.wanted, Request):
        return replace(job)
    return replace(job, wanted=replace(job.wanted, sources=(*job.wanted.sources, *sources)))


class NoBackend(Unavailable):
    """This machine lacks the backend."""


@dataclass(frozen=True)
class Planner:
    provider: Provider
    locks: Locks
    # --python and --with, which apply to every column.
    python: str = ""
    extras: tuple[str, ...] = ()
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
        job = Job(case, column, backend, backend_required=self.backend_required)
        try:
            if backend == "gpu" and not find_gpus():
                raise NoBackend("no GPU: nvidia-smi is absent or lists none")
            if missing := [name for name in case.programs if not shutil.which(name)]:
                raise Unavailable(f"needs {' and '.join(missing)}, not found on PATH")
            own = self._own_column_in(case, column.existing) if column.existing else column
            variables = own.own.env if own and own.own else {}
            wanted = column.existing or self.request(case, column, backend)
        except (Unavailable, HarnessError) as error:
            is_error = isinstance(error, HarnessError) or (
                isinstance(error, NoBackend) and self.backend_required
            )
            return replace(job, refusal=(errored if is_error else skipped)(str(error)))
        return replace(job, wanted=wanted, variables=variables)

    def request(self, case: Case, column: Column, backend: str = "cpu") -> Request:
        jax = self._jax_release(case, column)
        pins = [pin for pin in case.pins if pin.when.holds(Facts({"jax": jax}, backend=backend))]
        reported = case.reported if column.jax == REPORTED else ()
        extras = (*column.extras, *self.extras)
        # A bare name only adds a package, from the era; anything else replaces one.
        names = [extra for extra in extras if extra.replace("-", "_").isidentifier()]
        requirements = [
            # The column decides JAX, whatever versions a script was written for.
            *without(case.dependencies, ["jaxlib"] if jax else []),
            *(column.own.requirements if column.own else ()),
            *(requirement for pin in pins for requirement in pin.require),
            *names,
        ]
        requirements = [*without(requirements, _exact(reported)), *without(reported, ["python"])]
        if jax:
            # The `cpu` extra picks the jaxlib that goes with the release, which may lag behind it.
            has_jaxlib = "jaxlib" in _exact(requirements)
            requirements = without(requirements, ["jax"])
            requirements.append(f"jax=={jax}" if has_jaxlib else f"jax[cpu]=={jax}")
        pythons = (
            self.python,
            column.python,
            column.own.python if column.own else "",
            versions_of(reported).get("python", ""),
            *(pin.python for pin in pins),
        )
        request = Request(
            requirements=tuple(sorted(set(requirements))),
            jax=jax,
            python=next(filter(None, pythons), ""),
            requires_python=case.requires_python,
            era=column.own.era if column.own else "",
            moving=column.jax == LATEST,
            index=column.index,
            pre=column.pre,
            sources=tuple(extra for extra in extras if extra not in names),
            cuda=cuda_extra(Version(jax), find_gpus()[0]) if backend == "gpu" else "",
        )
        if not column.is_lockable:
            return request
        return replace(request, locked=self.locks.find(column.lock_name, case.id, request))

    def _jax_release(self, case: Case, column: Column) -> str:
        if column.jax == REPORTED:
            return versions_of(case.reported)["jax"]
        if column.jax != LATEST:
            return column.jax
        releases = self.provider.index.releases("jax", column.index)
        for release in reversed(releases):
            if release.is_regular or (column.pre and not release.yanked):
                return release.version
        raise HarnessError("the index has no release of jax")

    def _own_column_in(self, case: Case, python: Path) -> Column | None:
        """The case's own column whose packages an existing environment has, if it has columns."""
        if not case.columns:
            return None
        packages = self.provider.existing(python).packages
        for own in case.columns:
            wanted = versions_of(own.requirements).items()
            if all(n in packages and v in ("", packages[n].partition("+")[0]) for n, v in wanted):
                return Column(own.name, own=own)
        choices = " or ".join(", ".join(own.requirements) for own in case.columns)
        raise Unavailable(f"needs {choices}, which this environment lacks")


def _exact(requirements: Sequence[str]) -> set[str]:
    return {name_of(requirement) for requirement in requirements if pinned_version(requirement)}
