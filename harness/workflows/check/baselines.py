"""Finds the JAX release on which the gate runs each case, and keeps why newer ones did not do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.corpus.case import Case
from harness.execution.findings import Finding
from harness.plan.columns import LATEST, Column
from harness.plan.jobs import Job
from harness.verdict.outcome import Outcome
from harness.workflows.check.comparison import Checker, adopting
from harness.workflows.shared.pytest_collection import with_tests

# How many JAX releases a case is run on, to find one where something of it passes.
MAX_COLUMNS_TRIED = 3


@dataclass(frozen=True)
class PassedOver:
    """A column that is newer than the one a case ran on."""

    job: Job
    # Why the change cannot be installed there.
    refusal: str = ""
    # Or else the run before the change, in which nothing passed.
    finding: Finding | None = None

    @property
    def failure(self) -> Outcome | None:
        return next(iter(self.finding.outcomes.values())) if self.finding else None

    @property
    def detail(self) -> str:
        return self.failure.detail if self.failure else self.refusal


@dataclass(frozen=True)
class Baseline:
    """A case's run before the change."""

    finding: Finding
    passed_over: Sequence[PassedOver] = ()


@dataclass(frozen=True)
class FallBack:
    """Cases that left one column for an older one, all for the same reason."""

    cases: Sequence[str]
    # Of the first of these cases: the column that it left, and its run there with the change.
    left: PassedOver
    with_change: Finding | None = None


@dataclass
class _Search:
    """One case's way down the releases."""

    jobs: Sequence[Job]
    tried: list[PassedOver] = field(default_factory=list)
    found: Baseline | None = None


def find_baselines(
    checker: Checker, cases: Sequence[Case], column: Column | None
) -> list[Baseline]:
    """Runs each on the newest JAX that the change accepts and on which it has a pass to lose."""
    session = checker.session
    searches = [_Search(_choices(checker, case, column)) for case in cases]
    walks = [(search, _accepted(checker, search)) for search in searches]
    for _ in range(MAX_COLUMNS_TRIED):
        due = [(s, job) for s, walk in walks if not s.found and (job := next(walk, None))]
        findings = session.run(with_tests(session, [job for _, job in due]))
        for (search, job), finding in zip(due, findings, strict=True):
            if has_a_pass(finding):
                search.found = Baseline(adopting(finding), search.tried)
            else:
                search.tried.append(PassedOver(job, finding=finding))
    return [search.found or _without_a_pass(checker, search) for search in searches]


def where_refused(checker: Checker, baselines: Sequence[Baseline]) -> list[Finding]:
    """Runs each case before the change on the newest column that the change rules out."""
    jobs = []
    for baseline in baselines:
        jobs += [each.job for each in baseline.passed_over if each.refusal][:1]
    return checker.session.run(with_tests(checker.session, jobs))


def fall_backs(checker: Checker, baselines: Sequence[Baseline]) -> list[FallBack]:
    """Groups the columns that were passed over, the commonest reason first.

    One case of each group runs there with the change, which may be the very mend for it.
    """
    groups: dict[tuple[str, str], list[PassedOver]] = {}
    for each in (each for baseline in baselines for each in baseline.passed_over):
        groups.setdefault((each.job.column.name, each.detail), []).append(each)
    found = []
    for group in sorted(groups.values(), key=len, reverse=True):
        fall_back = FallBack([each.job.case.id for each in group], group[0])
        if (before := group[0].finding) and before.environment:
            [after] = checker.session.run([checker.after(before.job)])
            fall_back = replace(fall_back, with_change=after)
        found.append(fall_back)
    return found


def has_a_pass(finding: Finding) -> bool:
    return any(outcome.passed for outcome in finding.outcomes.values())


def _choices(checker: Checker, case: Case, column: Column | None) -> list[Job]:
    if column:
        return [checker.job(case, column)]
    # `latest` is the newest even where the index could not say which release it is.
    return sorted(checker.candidates(case), key=lambda job: job.column.version != LATEST)


def _accepted(checker: Checker, search: _Search) -> Iterator[Job]:
    for job in search.jobs:
        if refusal := checker.refusal(job):
            search.tried.append(PassedOver(job, refusal))
        else:
            yield job


def _without_a_pass(checker: Checker, search: _Search) -> Baseline:
    for place, each in enumerate(search.tried):
        if each.finding:
            return Baseline(adopting(each.finding), search.tried[:place])
    # Running what the change refuses is how its reason gets into the answer.
    [finding] = checker.session.run(with_tests(checker.session, search.jobs[:1]))
    return Baseline(adopting(finding))
