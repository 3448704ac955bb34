"""Runs cells of the table: a library release beside a JAX release, as pip would install them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import distributions

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from harness.basics.errors import HarnessError, Unavailable
from harness.environments.model import Environment, NoWheel, Request
from harness.environments.uv import Conflict
from harness.execution.findings import Finding
from harness.expectations.libraries.measured import PYTHON, Failure, JaxRelease, State
from harness.plan.columns import JAX, Column
from harness.plan.jobs import Job
from harness.verdict.outcome import Ending
from harness.workflows.libraries.failures import failure_of, shortened
from harness.workflows.libraries.programs import Program
from harness.workflows.shared.session import Session

# These may come from a busy machine, and say nothing of the pair.
_DOUBTFUL = (Ending.SKIPPED, Ending.ERROR, Ending.TIMEOUT, Ending.MEMORY)

# uv's words. Any other failure to install may be the network's, and says nothing.
_BROKEN_WHEEL = "The wheel is invalid"


@dataclass(frozen=True, eq=False)
class Cell:
    program: Program
    version: str
    jax: JaxRelease


@dataclass(frozen=True)
class Tried:
    cell: Cell
    # By part.
    failures: dict[str, Failure] = field(default_factory=dict)
    # By package, the versions that the library's metadata allows; None if it was not installed.
    requires: dict[str, str] | None = None
    # Why the run says nothing, such as an index that is down.
    problem: str = ""


@dataclass(frozen=True)
class CellRunner:
    session: Session
    python: str
    # Releases after this time are left out, so that one sweep sees one state of the index.
    cutoff: str

    def request(self, jax: JaxRelease, *requirements: str) -> Request:
        wanted = (f"jax[cpu]=={jax.version}", *jax.needs, *requirements)
        return Request(tuple(sorted(wanted)), jax.version, self.python, era=self.cutoff)

    def run(self, cells: Sequence[Cell]) -> Iterator[Tried]:
        """Tries each cell, and removes its environment, which no other cell shares."""
        jobs: dict[Job, Cell] = {}
        for cell in cells:
            job = self._job(cell)
            assert job.request
            try:
                self.session.environments.resolve(job.request)
            except (Conflict, NoWheel) as error:
                about = PYTHON if isinstance(error, NoWheel) else ""
                reason = shortened(str(error).removeprefix("resolving failed: "))
                failure = Failure(State.DOES_NOT_INSTALL, reason, about=about)
                parts = [cell.program.parts[scenario.name] for scenario in job.case.scenarios]
                yield Tried(cell, dict.fromkeys(parts, failure))
            except (HarnessError, Unavailable) as error:
                yield Tried(cell, problem=str(error))
            else:
                jobs[job] = cell
        for finding in self.session.engine.stream(list(jobs), fresh=self.session.options.fresh):
            yield _tried(jobs[finding.job], finding)
            if finding.environment:
                self.session.environments.discard(finding.environment)

    def _job(self, cell: Cell) -> Job:
        program, library = cell.program, cell.program.library
        pins = [] if library == JAX else [f"{library}=={cell.version}"]
        others = [each for each in program.case.dependencies[1:] if Requirement(each).name != JAX]
        scenarios = tuple(replace(s, controls=()) for s in program.scenarios_for(cell.version))
        return Job(
            replace(program.case, scenarios=scenarios),
            Column.of(JAX, cell.jax.version),
            "cpu",
            self.request(cell.jax, *pins, *others),
        )


def _tried(cell: Cell, finding: Finding) -> Tried:
    environment, program = finding.environment, cell.program
    doubts = [each.detail for each in finding.outcomes.values() if each.ending in _DOUBTFUL]
    if doubts and _BROKEN_WHEEL in doubts[0]:
        failure = Failure(State.DOES_NOT_INSTALL, shortened(doubts[0]))
        parts = [program.parts[scenario.name] for scenario in finding.job.case.scenarios]
        return Tried(cell, dict.fromkeys(parts, failure))
    if doubts or not environment or len(finding.outcomes) < len(finding.job.case.scenarios):
        return Tried(cell, problem=doubts[0] if doubts else "it was interrupted")
    failures = {
        program.parts[name]: failure_of(outcome, program, environment.packages)
        for name, outcome in finding.outcomes.items()
        if not outcome.passed
    }
    return Tried(cell, failures, _requirements_of(program.library, environment))


def _requirements_of(library: str, environment: Environment) -> dict[str, str] | None:
    installed = next(iter(distributions(name=library, path=list(environment.roots))), None)
    if installed is None:
        return None
    markers = {"extra": "", "python_version": environment.python_version.rpartition(".")[0]}
    allowed: dict[str, SpecifierSet] = {}
    for requirement in map(Requirement, installed.requires or ()):
        if requirement.marker is None or requirement.marker.evaluate(markers):
            name = canonicalize_name(requirement.name)
            allowed[name] = allowed.get(name, SpecifierSet()) & requirement.specifier
    return {name: str(specifier) for name, specifier in sorted(allowed.items())}
