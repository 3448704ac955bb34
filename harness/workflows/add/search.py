"""Runs a report's programs on one candidate after another, until one shows the bug."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from harness.corpus.requirements import major_minor
from harness.intake.assertions import Assertion, Basis
from harness.intake.completion import up_to, with_statements, without_exit_assertion
from harness.intake.oracles import Trust
from harness.intake.references import draws_random_numbers
from harness.intake.symptoms import may_be_flaky, mismatch, missing_package, missing_submodule
from harness.verdict.chance import Tally
from harness.verdict.outcome import Ending
from harness.workflows.add import witnesses
from harness.workflows.add.candidate_versions import Candidate, CandidateVersions
from harness.workflows.add.compatibility import ways_around
from harness.workflows.add.flakiness import repeated_runs, tally_of
from harness.workflows.add.programs import ProgramRun, Runner, could_not_run
from harness.workflows.add.witnesses import Witness

MAX_REPAIRS = 4
MAX_CANDIDATES = 16
# The programs whose values are held against other runs, and the assertions tried for each run.
MAX_JUDGED = 3
MAX_CHECKS = 2
# A report with any other exception is not about a value that differs.
_OF_WRONG_VALUES = {"AssertionError", "RuntimeWarning", "UserWarning"}


@dataclass(frozen=True)
class Reproduction:
    """A program that shows the reported bug, and where it does."""

    run: ProgramRun
    candidate: Candidate
    # Where the program raised nothing: the assertion that it lacked, and the run that passes it.
    check: Assertion | None = None
    witness: Witness | None = None

    @property
    def failure(self) -> str:
        """The exception or signal that `code` ends with."""
        return "AssertionError" if self.check else self.run.outcome.name

    @property
    def code(self) -> str:
        """The program with its assertion, and without what follows its failure."""
        code, failing = self.run.code, self.run.failing_statement
        if self.check:
            return without_exit_assertion(self.check.written_into(code, and_stop=True))
        if self.run.text and failing is not None and not self.run.fails_in_opening:
            return up_to(code, failing)
        return code


@dataclass
class BugSearch:
    runner: Runner
    # The report's own program first, and advice last.
    codes: Sequence[str]
    found: Reproduction | None = None
    # The runs of every program where the bug showed; if it never did, the first runs.
    runs: list[ProgramRun] = field(default_factory=list)
    tried: list[Candidate] = field(default_factory=list)
    # The names of the other runs that the values were held against.
    asked: list[str] = field(default_factory=list)
    # Another run gave another value, but float64 showed that to be rounding.
    is_rounding: bool = False
    # How often the report's own program failed, if it passed at first and so ran again.
    rate: Tally | None = None

    def run(self, candidates: CandidateVersions, first: Candidate) -> None:
        """Tries every program on one candidate after another, and fills in the fields above."""
        own = self._try(first)[0]
        where = own.finding.where
        ran_on = {**where.packages, "python": major_minor(where.python)} if where.python else {}
        # No other version supplies a package or a name, and each try of a hang takes minutes.
        is_hopeless = (
            missing_package(own.outcome)
            or own.outcome.ending is Ending.TIMEOUT
            or (self.runs and all(each.outcome.name == "NameError" for each in self.runs))
        )
        # Nor is there anything to look for once the report's own output has shown.
        is_seen = self._is_about_values(own) and own.oracles.shows_what_is_reported
        is_worth_repeating = self.runner.always_counts or may_be_flaky(own.code, own.text)
        if own.outcome.passed and is_worth_repeating and not (self.found or is_seen):
            self._again(own, first)
        if not (self.found or is_hopeless or is_seen or self.is_rounding):
            further = candidates.further(first, ran_on)
            if not own.outcome.passed:
                named = candidates.named(first)
                around = ways_around(self.runner.table, first, ran_on, own.code, named)
                further = chain(around, further)
            new = (each for each in further if each not in self.tried)
            for candidate in islice(new, MAX_CANDIDATES):
                self.runner.session.observer.note(f"The bug did not show; trying {candidate}.")
                self._try(candidate)
                if self.found:
                    self.rate = None
                    break
        if not self.runs:
            raise could_not_run(self.runner.report.place, own.outcome.detail)

    def _try(self, candidate: Candidate) -> list[ProgramRun]:
        runs = self.runner.run([(code, candidate.variables) for code in self.codes], candidate.pins)
        runs = [self._with_submodules(run, candidate) for run in runs]
        self.tried.append(candidate)
        judged = [run for run in runs if self._is_about_values(run)][:MAX_JUDGED]
        for run in runs:
            if any(run is each for each in judged):
                self.found = self._wrong_value(run, candidate)
            self.found = self.found or self._failure(run, candidate)
            if self.found:
                break
        if self.found or (not self.runs and runs[0].outcome.ran):
            self.runs = runs
        return runs

    def _again(self, own: ProgramRun, candidate: Candidate) -> None:
        """Runs a program that passed many times more, and takes a run that shows the bug."""
        findings = repeated_runs(self.runner.session, own.finding, own.scenario, is_suspected=True)
        self.rate = tally_of(findings, own.scenario)
        for finding in findings:
            if found := self._failure(replace(own, finding=finding), candidate):
                self.found, self.runs[0] = found, found.run
                return

    def _with_submodules(self, run: ProgramRun, candidate: Candidate) -> ProgramRun:
        """Runs it again with each submodule that it uses but never imports."""
        for _ in range(MAX_REPAIRS):
            module = missing_submodule(run.outcome)
            if not module or f"import {module}\n" in run.code:
                break
            again = self.runner.run_one(with_statements(run.code, [f"import {module}"]), candidate)
            if again.outcome.name == "ModuleNotFoundError" and module in again.outcome.message:
                break
            run = again
        return run

    def _failure(self, run: ProgramRun, candidate: Candidate) -> Reproduction | None:
        if not run.outcome.ran or run.outcome.passed:
            return None
        report = self.runner.report
        if removal := self.runner.removal_behind(run):
            # Unless it is what the report tells of, it only stands in the way of the bug.
            if report.text:
                is_told = run.outcome.name in report.exceptions or not report.exceptions
                is_told = is_told and removal.fate.name.rpartition(".")[2] in report.text
            else:
                is_told = not removal.used_by
            return Reproduction(run, candidate) if is_told else None
        is_other = mismatch(run.outcome, report, is_as_reported=candidate.is_as_reported)
        return None if is_other else Reproduction(run, candidate)

    def _is_about_values(self, run: ProgramRun) -> bool:
        if set(self.runner.report.exceptions) - _OF_WRONG_VALUES:
            return False
        return (run.outcome.passed or run.fails_by_exit_code) and run.oracles.has_results

    def _wrong_value(self, run: ProgramRun, candidate: Candidate) -> Reproduction | None:
        """An assertion that fails here, and that has passed in another run."""
        for witness in self._witnesses(run, candidate):
            self.asked.append(witness.name)
            checks = run.oracles.checks_by(witness.other_run(self.runner, run.code))
            for check in checks[:MAX_CHECKS]:
                found = Reproduction(run, candidate, check, witness)
                if not witness.run(self.runner, found.code).outcome.passed:
                    continue
                if not self._is_rounding(run, candidate, check, witness):
                    return found
                self.is_rounding = True
        return None

    def _witnesses(self, run: ProgramRun, candidate: Candidate) -> Iterator[Witness]:
        later = witnesses.later_releases(self.runner, run, candidate)
        if not candidate.is_as_reported:
            # The value that the report quotes may be the right one, which this release has.
            yield from (replace(witness, trust=Trust.NEVER) for witness in islice(later, 1))
            return
        yield from witnesses.working_releases(self.runner, run, candidate)
        yield from later
        yield from witnesses.references(run, candidate)
        if run.oracles.unconfirmed_claim() and not self.is_rounding:
            yield from witnesses.older_release(self.runner, candidate)

    def _is_rounding(
        self, run: ProgramRun, candidate: Candidate, check: Assertion, witness: Witness
    ) -> bool:
        """Whether running in float64 shows the difference to be one of rounding."""
        runner, code = self.runner, run.code
        if witness.reference:
            own = Witness("", candidate, Trust.NEVER).run(runner, code, wide=True)
            return not own.oracles.changes(check.shown, witness.other_run(runner, code, wide=True))
        # In float64 a key gives other draws.
        if check.basis is not Basis.OTHER_RUN or draws_random_numbers(code):
            return False
        # Nothing but another release vouches for this value, so it must not be noise there.
        wide = replace(witness.other_run(runner, code, wide=True), is_release=False)
        return witness.run(runner, code).oracles.changes(check.shown, wide)
