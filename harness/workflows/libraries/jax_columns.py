"""The table's columns: each JAX release, and the caps without which it no longer runs."""

from dataclasses import replace
from itertools import combinations

from harness.basics.errors import HarnessError
from harness.corpus.requirements import versions_of
from harness.environments.eras import era_end
from harness.environments.index import Release
from harness.expectations.libraries.measured import JaxRelease
from harness.plan.columns import JAX
from harness.workflows.libraries.cells import Cell, CellRunner
from harness.workflows.libraries.programs import Program

# What a JAX release depends on with no upper bound, and may be broken by.
UNCAPPED = ("numpy", "scipy", "ml-dtypes")


def measure_column(runner: CellRunner, basics: Program, release: Release) -> JaxRelease:
    """Runs JAX alone. If today's packages break it, finds the fewest to hold at those of its era.

    Otherwise every library would seem to fail on an old JAX, for a reason that is not its own.
    """
    column = JaxRelease(release.version, release.date[:10], release.yanked, release.requires_python)
    error = _error_of(runner, basics, column)
    if not error:
        return column
    era = era_end(release, runner.session.environments.releases(JAX))
    pins = runner.session.environments.resolve(replace(runner.request(column), era=era)).pins
    caps = [f"{name}<={version}" for name, version in versions_of(pins).items() if name in UNCAPPED]
    # The likeliest first: an old SciPy brings an old NumPy with it.
    caps.sort(reverse=True)
    for count in range(1, len(caps) + 1):
        for needs in combinations(caps, count):
            capped = replace(column, needs=tuple(sorted(needs)), error=error)
            if not _error_of(runner, basics, capped):
                return capped
    raise HarnessError(f"jax {release.version} does not run by itself: {error}")


def _error_of(runner: CellRunner, basics: Program, column: JaxRelease) -> str:
    [tried] = runner.run([Cell(basics, column.version, column)])
    if tried.problem:
        raise HarnessError(f"jax {column.version} could not be tried: {tried.problem}")
    return next((failure.error for failure in tried.failures.values()), "")
