"""Other runs that can bear a failure out: on other releases, and by independent references."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from packaging.version import Version

from harness.corpus.case import DEFAULT_TIMEOUT
from harness.corpus.requirements import versions_of
from harness.intake.observations import values_in
from harness.intake.oracles import OtherRun, Trust
from harness.intake.references import X64, Reference, draws_random_numbers, references_for, widened
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import same_outcome
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.programs import ProgramRun, Runner

# Between the report's release and the newest, where the code no longer runs on that.
MAX_RELEASES_BETWEEN = 3
# One key gives other draws from this release on.
NEW_RANDOM_BITS = Version("0.5.0")


@dataclass(frozen=True)
class Witness:
    """Another way to run a program."""

    name: str
    candidate: Candidate
    trust: Trust
    # None for another release.
    reference: Reference | None = None
    timeout: float = DEFAULT_TIMEOUT

    def run(self, runner: Runner, code: str, *, wide: bool = False) -> ProgramRun:
        """Runs the program in this way. `wide` runs it in float64."""
        variables = dict(self.candidate.variables)
        if self.reference:
            code = self.reference.rewritten(code)
            variables |= self.reference.variables
        if wide:
            code, variables = widened(code), variables | X64
        return runner.run([(code, variables)], self.candidate.pins, timeout=self.timeout)[0]

    def other_run(self, runner: Runner, code: str, *, wide: bool = False) -> OtherRun:
        """The values that the program shows when it is run in this way."""
        values = values_in(self.run(runner, code, wide=wide).outcome.printed)
        if self.reference and not self.reference.may_be_nan:
            values = {n: turns for n, turns in values.items() if all(v.is_finite for v in turns)}
        return OtherRun(self.name, values, self.trust, is_release=self.reference is None)


def later_runs(
    runner: Runner, candidate: Candidate, bug: Outcome, run: Callable[[Candidate], Outcome]
) -> Iterator[tuple[Candidate, Outcome]]:
    """Runs the newest release, and a few before it if that ends otherwise than `bug` did."""
    newest = runner.on_newest(candidate)
    if newest.pins == candidate.pins:
        return
    last = run(newest)
    yield newest, last
    if same_outcome(last, bug):
        return
    # The newest release of a library often cannot run beside the newest JAX.
    if not last.passed and (able := runner.on_newest_that_runs(candidate)):
        last = run(able)
        yield able, last
        if last.passed or same_outcome(last, bug):
            return
    low, high = _jax_of(candidate), _jax_of(newest)
    between = [version for version in _releases(runner) if low < version < high]
    for _ in range(MAX_RELEASES_BETWEEN):
        if not between:
            break
        middle = len(between) // 2
        other = Candidate((f"jax=={between[middle]}",), candidate.variables, False)
        outcome = run(other)
        yield other, outcome
        between = between[middle + 1 :] if same_outcome(outcome, bug) else between[:middle]


def later_releases(runner: Runner, run: ProgramRun, candidate: Candidate) -> Iterator[Witness]:
    """The releases in which the bug may have been fixed."""
    for other, _ in later_runs(
        runner, candidate, run.outcome, lambda each: runner.run_one(run.code, each).outcome
    ):
        yield _release(str(other), run, candidate, other, Trust.IF_THE_WRONG_ONE_IS_SHOWN)


def working_releases(runner: Runner, run: ProgramRun, candidate: Candidate) -> Iterator[Witness]:
    """The releases that the report says work."""
    for package, version in runner.report.working.items():
        if run.finding.where.packages.get(package, version) != version:
            other = candidate.with_pin(package, version)
            name = f"{package} {version}, said to work"
            yield _release(name, run, candidate, other, Trust.ALWAYS)


def older_release(runner: Runner, candidate: Candidate) -> Iterator[Witness]:
    """The last release of the series before, in case the bug is a regression."""
    own = _jax_of(candidate)
    older = [v for v in _releases(runner) if _series(v) < _series(own)]
    for version in older[-1:]:
        yield Witness(f"jax {version}", candidate.with_pin("jax", str(version)), Trust.NEVER)


def references(run: ProgramRun, candidate: Candidate) -> Iterator[Witness]:
    """The independent references that apply to the program, on the candidate's own versions."""
    for reference in references_for(run.code):
        trust = Trust.IF_THE_WRONG_ONE_IS_SHOWN
        yield Witness(reference.name, candidate, trust, reference, run.timeout_when_changed)


def _release(
    name: str, run: ProgramRun, candidate: Candidate, other: Candidate, trust: Trust
) -> Witness:
    witness = Witness(name, other, trust)
    draws_alike = (_jax_of(candidate) < NEW_RANDOM_BITS) == (_jax_of(other) < NEW_RANDOM_BITS)
    if draws_random_numbers(run.code) and not draws_alike:
        return replace(witness, trust=Trust.NEVER)
    return witness


def _releases(runner: Runner) -> list[Version]:
    return [each.number for each in runner.session.environments.releases("jax") if each.is_regular]


def _jax_of(candidate: Candidate) -> Version:
    return Version(versions_of(candidate.pins)["jax"])


def _series(version: Version) -> tuple[int, int, int]:
    # Every ten releases of a long series count as one.
    return version.major, version.minor, version.micro // 10
