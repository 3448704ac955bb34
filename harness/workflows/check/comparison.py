"""Picks a column for each case, and runs it there before and after a change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from packaging.version import Version

from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.case import Case, Role
from harness.corpus.conditions import ALWAYS
from harness.corpus.requirements import name_of
from harness.environments.resolver import SourceRefused
from harness.execution.findings import Finding
from harness.plan.columns import LATEST, REPORTED, Column, own_columns
from harness.plan.jobs import Job
from harness.verdict.signatures import observed_signature
from harness.verdict.status import Status
from harness.workflows.check.conclusion import CheckReason, CheckVerdict, Pair, Shift, Why, conclude
from harness.workflows.check.repeats import Counts, count_runs
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class Comparison:
    before: Finding
    after: Finding
    targeted: bool = True

    @property
    def pairs(self) -> list[Pair]:
        case = self.before.job.case
        return [
            Pair(case.id, s.name, s.role, self.before.state(s), self.after.state(s), self.targeted)
            for s in case.scenarios
        ]

    @property
    def is_one_environment(self) -> bool:
        """Whether the change installed nothing that the baseline lacked."""
        old, new = self.before.environment, self.after.environment
        return bool(old and new and old.python == new.python)


@dataclass(frozen=True)
class Checker:
    session: Session
    sources: Sequence[str]
    backend: str
    # False where a pass is compared too, so that any column that runs will do.
    seeks_a_failure: bool = True
    # The sources as they were before the change; with none, the baseline is their release.
    base: Sequence[str] = ()

    def compare(self, case: Case, column: Column | None) -> Comparison:
        before = self._baseline(self.job(case, column)) if column else self._best_baseline(case)
        return self.changed([before], targeted=True)[0]

    def watch(self, cases: Sequence[Case], column: Column) -> list[Comparison]:
        """What the change does to other cases, on the JAX release that the verdict is about."""
        jobs = [self.job(case, column) for case in cases if column.covers(case)]
        jobs = [job for job in jobs if self._uses_source(job)]
        baselines = map(adopting, self.session.run(jobs))
        return self.changed(list(baselines), targeted=False)

    def users(self, cases: Sequence[Case], column: Column | None) -> list[Case]:
        """The cases whose environments have a package that the change replaces."""
        column = column or Column(LATEST, LATEST)
        return [c for c in cases if column.covers(c) and self._uses_source(self.job(c, column))]

    def verdict(self, comparisons: Sequence[Comparison]) -> tuple[CheckReason, list[Counts]]:
        """Whether the change is a fix. What seems one must hold in further runs of both sides."""
        reason = conclude([pair for each in comparisons for pair in each.pairs])
        if reason.verdict is not CheckVerdict.FIXED:
            return reason, []
        fixed = [
            c for c in comparisons if c.targeted and Shift.FIXED in (p.effect for p in c.pairs)
        ]
        if any(each.is_one_environment for each in fixed):
            return CheckReason(Why.SAME_ENVIRONMENT), []
        repeats = self.session.run([each.after.job for each in fixed], again=True)
        again = [replace(each, after=after) for each, after in zip(fixed, repeats, strict=True)]
        second = conclude([pair for each in again for pair in each.pairs])
        if second.verdict is not CheckVerdict.FIXED:
            return replace(second, in_second_run=True), []
        counts = []
        for each in fixed:
            for pair in (p for p in each.pairs if p.role is Role.BUG and p.effect is Shift.FIXED):
                counts.append(count_runs(self.session, each.before.job, each.after.job, pair))
                if objection := counts[-1].objection:
                    return objection, counts
        return reason, counts

    def job(self, case: Case, column: Column) -> Job:
        planner = replace(self.session.planner, backend_required=True)
        return planner.job(case, column, self.backend).with_sources(self.base)

    def after(self, job: Job) -> Job:
        """The baseline's job with the change in the place of its base."""
        if request := job.request:
            kept = tuple(source for source in request.sources if source not in self.base)
            job = replace(job, wanted=replace(request, sources=kept))
        return job.with_sources(self.sources)

    def _baseline(self, job: Job) -> Finding:
        [job] = with_tests(self.session, [job])
        self.session.observer.note(f"{job.case.id}: the baseline on {job.column.name}")
        return adopting(self.session.run([job])[0])

    def changed(self, baselines: Sequence[Finding], targeted: bool) -> list[Comparison]:
        jobs = [self.after(finding.job) for finding in baselines]
        afters = self.session.run(jobs)
        return [Comparison(b, a, targeted) for b, a in zip(baselines, afters, strict=True)]

    def _best_baseline(self, case: Case) -> Finding:
        """The newest that reproduces and that the change accepts; failing that, the newest."""
        candidates = list(self.candidates(case))
        tried = []
        for job in filterfalse(self.refusal, candidates):
            tried.append(finding := self._baseline(job))
            if finding.environment and not self.seeks_a_failure:
                return finding
            bugs = (
                scenario for scenario in finding.job.case.scenarios if scenario.role is Role.BUG
            )
            if any(finding.verdict(scenario).status is Status.REPRODUCED for scenario in bugs):
                return finding
        usable = [finding for finding in tried if finding.environment]
        return (usable or tried or [self._baseline(candidates[0])])[0]

    def candidates(self, case: Case) -> Iterator[Job]:
        """The case on each release of the matrix and as reported, the newest first."""
        if case.columns:
            yield from (self.job(case, column) for column in reversed(own_columns([case])))
            return
        entries = {e.jax: e for e in self.session.matrix.entries if e.is_plain}
        columns = self.session.columns.from_entries(list(entries.values()), [case])
        columns = list(dict.fromkeys([*columns, Column(REPORTED, REPORTED)]))
        usable = [column for column in columns if column.covers(case)] or [Column(LATEST, LATEST)]
        jobs = [self.job(case, column) for column in usable]
        yield from sorted(jobs, key=_jax_version, reverse=True)

    def refusal(self, job: Job) -> str:
        """Why the change's own requirements rule out a job's column; empty if they do not."""
        try:
            if request := self.after(job).request:
                self.session.environments.resolve(request)
        except SourceRefused as error:
            return str(error)
        except (HarnessError, Unavailable):
            # The run will show this failure, with its reason.
            return ""
        return ""

    def _uses_source(self, job: Job) -> bool:
        if job.request is None:
            return False
        environments = self.session.environments
        try:
            resolution = environments.resolve(job.request)
        except Unavailable:
            return False
        names = environments.packages_of_sources(replace(job.request, sources=tuple(self.sources)))
        return any(name_of(pin) in names for pin in resolution.pins)


def _jax_version(job: Job) -> Version:
    return Version(job.request.jax if job.request else "0")


def adopting(baseline: Finding) -> Finding:
    """A scenario without a signature takes the baseline's failure as one."""
    scenarios = []
    for scenario in baseline.job.case.scenarios:
        signature = observed_signature(baseline.outcomes[scenario.name])
        adopts = not scenario.known_failures and scenario.role is not Role.CONTROL
        if adopts and signature:
            scenario = replace(scenario, known_failures=(signature.expected(ALWAYS),))
        scenarios.append(scenario)
    case = replace(baseline.job.case, scenarios=tuple(scenarios))
    return replace(baseline, job=replace(baseline.job, case=case))
