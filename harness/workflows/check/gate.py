"""The gate: does a change make any scenario fail that passed before it?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.case import Case
from harness.execution.findings import Finding
from harness.plan.columns import LATEST, Column
from harness.plan.jobs import Job
from harness.plan.planner import uses
from harness.verdict.status import Status
from harness.workflows.check.comparison import Checker, Comparison, adopting
from harness.workflows.check.conclusion import CheckReason, CheckVerdict, Pair, Shift, Why
from harness.workflows.shared.pytest_collection import with_tests

# How many JAX releases a case is tried on, to find one where something of it passes.
MAX_COLUMNS_TRIED = 3


@dataclass(frozen=True)
class Gate:
    checker: Checker
    column: Column | None

    def run(self, cases: Sequence[Case], named: bool) -> tuple[CheckReason, list[Comparison]]:
        """Runs the cases that use the changed package, or all if `named`, before and after."""
        try:
            packages = self._packages(cases[0])
        except (HarnessError, Unavailable) as error:
            return CheckReason(Why.CANNOT_BUILD, about=[str(error)]), []
        planner = self.checker.session.planner
        users = [c for c in cases if named or any(uses(planner, c, name) for name in packages)]
        users = [case for case in users if not self.column or self.column.covers(case)]
        if not users:
            return CheckReason(Why.NO_CASE, about=packages), []
        comparisons = self.checker.changed(self._baselines(users), targeted=False)
        return self._verdict(comparisons), comparisons

    def _packages(self, case: Case) -> list[str]:
        session = self.checker.session
        bare = replace(case, dependencies=(), sources={}, pins=(), columns=(), requires_python="")
        planner = replace(session.planner, extras=())
        request = planner.request(bare, Column(LATEST, LATEST))
        return session.environments.packages_of_sources(request.with_sources(self.checker.sources))

    def _baselines(self, cases: Sequence[Case]) -> list[Finding]:
        """Each on the newest JAX that the change accepts and on which it has a pass to lose."""
        session, checker = self.checker.session, self.checker
        choices = {case.id: filter(checker.accepts, self._choices(case)) for case in cases}
        found: dict[str, Finding] = {}
        for _ in range(MAX_COLUMNS_TRIED):
            unsettled = (id for id in choices if id not in found or not _passes(found[id]))
            jobs = [job for id in unsettled if (job := next(choices[id], None))]
            for finding in session.run(with_tests(session, jobs)):
                if _passes(finding) or finding.job.case.id not in found:
                    found[finding.job.case.id] = finding
        # Running what the change refuses is how its reason gets into the answer.
        refused = [self._choices(case)[0] for case in cases if case.id not in found]
        found |= {finding.job.case.id: finding for finding in session.run(refused)}
        return [adopting(found[case.id]) for case in cases]

    def _choices(self, case: Case) -> list[Job]:
        if self.column:
            return [self.checker.job(case, self.column)]
        return list(self.checker.candidates(case))

    def _verdict(self, comparisons: Sequence[Comparison]) -> CheckReason:
        pairs = [pair for each in comparisons for pair in each.pairs]
        confirmed, unsteady = self._second_run([c for c in comparisons if _broken(c.pairs)])
        if confirmed:
            return CheckReason(Why.REGRESSED, confirmed, verdict=CheckVerdict.REGRESSED)
        if unsteady:
            return CheckReason(Why.UNSTEADY, unsteady)
        for pair in pairs:
            if pair.before.status is Status.ERROR:
                return CheckReason(Why.ERROR_BEFORE, [pair])
            if pair.after.status is Status.ERROR:
                return CheckReason(Why.DOES_NOT_PASS, [pair])
        passed = [pair for pair in pairs if pair.before.status is Status.PASSED]
        if kept := [pair for pair in passed if pair.after.status is Status.PASSED]:
            return CheckReason(Why.NO_REGRESSION, kept, verdict=CheckVerdict.NO_REGRESSION)
        return CheckReason(Why.NOTHING_PASSED, passed or pairs)

    def _second_run(self, suspects: Sequence[Comparison]) -> tuple[list[Pair], list[Pair]]:
        """What broke again, and what did not. A baseline that fails this time was only lucky."""
        jobs = []
        for each in suspects:
            names = [pair.scenario for pair in _broken(each.pairs)]
            jobs += [side.job.only(names) for side in (each.before, each.after)]
        found = iter(self.checker.session.run(jobs, again=True))
        again = [
            pair for sides in zip(found, found, strict=True) for pair in Comparison(*sides).pairs
        ]
        steady = [pair for pair in again if pair.before.status is Status.PASSED]
        return _broken(steady), [pair for pair in steady if pair.effect is not Shift.BROKEN]


def _passes(finding: Finding) -> bool:
    return any(outcome.passed for outcome in finding.outcomes.values())


def _broken(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.effect is Shift.BROKEN]
