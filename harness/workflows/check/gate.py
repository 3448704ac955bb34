"""The gate: did every scenario that passed before a change run and pass after it?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.case import Case
from harness.corpus.user_files.project import may_read_other_files
from harness.environments.model import Request
from harness.execution.findings import Finding
from harness.plan.columns import LATEST, Column
from harness.plan.planner import uses
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.check.base import former_cases, has_edits, is_checked_out
from harness.workflows.check.baselines import FallBack, fall_backs, find_baselines, where_refused
from harness.workflows.check.breaks import find_breaks
from harness.workflows.check.comparison import Checker, Comparison
from harness.workflows.check.conclusion import (
    Break,
    CheckReason,
    CheckVerdict,
    Pair,
    Shift,
    Why,
    conclude_gate,
)


@dataclass(frozen=True)
class GateFacts:
    """What a gate found, beside each case's two runs."""

    fall_backs: Sequence[FallBack] = ()
    # The runs before the change of the cases that fell back.
    on_older: Sequence[Finding] = ()
    breaks: Sequence[Break] = ()
    # Passes from before the change that neither broke nor passed again.
    lost: Sequence[Pair] = ()
    # The cases whose text is not the base's.
    edited: Sequence[str] = ()


@dataclass(frozen=True)
class Gate:
    checker: Checker
    column: Column | None
    patterns: Sequence[str]
    # With --base, its commit in each checkout, by folder.
    commits: Mapping[str, str]

    def run(self, cases: Sequence[Case]) -> tuple[CheckReason, list[Comparison], GateFacts]:
        """Runs the cases that use the changed package, or all that were named, before and after."""
        checker, session = self.checker, self.checker.session
        try:
            bare = self._bare_request(cases[0])
            packages = session.environments.packages_of_sources(bare.with_sources(checker.sources))
        except (HarnessError, Unavailable) as error:
            return CheckReason(Why.CANNOT_BUILD, about=[str(error)]), [], GateFacts()
        if self._is_its_own_base(bare):
            return CheckReason(Why.SAME_COMMIT), [], GateFacts()
        baselines = find_baselines(checker, self._users(cases, packages), self.column)
        comparisons = checker.changed([each.finding for each in baselines], targeted=False)
        former = self._users(self._former(cases, comparisons), packages)
        elsewhere = [each.finding for each in find_baselines(checker, former, self.column)]
        elsewhere += where_refused(checker, baselines)
        if not comparisons and not elsewhere:
            return CheckReason(Why.NO_CASE, about=packages), [], GateFacts()
        sources = {case.id: case.source for case in cases}
        facts = GateFacts(
            fall_backs=fall_backs(checker, baselines),
            on_older=[each.finding for each in baselines if each.passed_over],
            breaks=find_breaks(session, comparisons),
            lost=lost_passes(comparisons, elsewhere),
            edited=[case.id for case in former if sources.get(case.id, case.source) != case.source],
        )
        pairs = [pair for each in comparisons for pair in each.pairs]
        reason = conclude_gate(pairs, facts.breaks, facts.lost)
        is_green = reason.verdict is CheckVerdict.NO_REGRESSION
        if is_green and all(each.is_one_environment for each in comparisons):
            reason = CheckReason(Why.SAME_ENVIRONMENT)
        return reason, comparisons, facts

    def _bare_request(self, case: Case) -> Request:
        bare = replace(case, dependencies=(), sources={}, pins=(), columns=(), requires_python="")
        planner = replace(self.checker.session.planner, extras=())
        return planner.request(bare, Column(LATEST, LATEST))

    def _is_its_own_base(self, bare: Request) -> bool:
        """Whether the base is what is checked out, and nothing uncommitted reaches the package."""
        checker, supervisor = self.checker, self.checker.session.supervisor
        if set(checker.sources) != set(self.commits):
            return False
        if not all(is_checked_out(supervisor, *each) for each in self.commits.items()):
            return False
        if not any(has_edits(supervisor, folder) for folder in self.commits):
            return True
        contents = checker.session.environments.contents_of_sources
        try:
            before = contents(bare.with_sources(checker.base))
        except (HarnessError, Unavailable):
            # The runs will show that the base cannot be built.
            return False
        return before == contents(bare.with_sources(checker.sources))

    def _users(self, cases: Sequence[Case], packages: Sequence[str]) -> list[Case]:
        planner = self.checker.session.planner
        if not self.patterns:
            cases = [case for case in cases if any(uses(planner, case, n) for n in packages)]
        return [case for case in cases if not self.column or self.column.covers(case)]

    def _former(self, cases: Sequence[Case], comparisons: Sequence[Comparison]) -> list[Case]:
        """The base's cases that may have passed in something which today's did not."""
        sources = {case.id: case.source for case in cases}
        all_pass = {
            each.after.job.case.id
            for each in comparisons
            if all(pair.after.status is Status.PASSED for pair in each.pairs)
        }
        return [
            case
            for case in former_cases(self.checker.session, self.commits, self.patterns, cases)
            if sources.get(case.id) != case.source
            or (may_read_other_files(case, {}) and case.id not in all_pass)
        ]


def lost_passes(comparisons: Sequence[Comparison], elsewhere: Sequence[Finding]) -> list[Pair]:
    """What passed before the change, and after it neither passed nor was seen to break.

    `elsewhere` has further runs from before it: of the base's own cases, and on other columns.
    """
    now = {(pair.case, pair.scenario): pair for each in comparisons for pair in each.pairs}
    ids = {each.after.job.case.id for each in comparisons}
    renamed = {each.after.job.case.source: each.after.job.case.id for each in comparisons}
    lost = {}
    for finding in [*(each.before for each in comparisons), *elsewhere]:
        case = finding.job.case
        id = case.id if case.id in ids else renamed.get(case.source, case.id)
        for scenario in case.scenarios:
            before, pair = finding.state(scenario), now.get((id, scenario.name))
            after = pair.after if pair else Behaviour(Status.UNTESTED)
            is_answered = after.status is Status.PASSED or (pair and pair.effect is Shift.BROKEN)
            # After an error, nobody knows whether it would have passed.
            may_have_passed = before.status is Status.PASSED or (
                before.status is Status.ERROR and not pair
            )
            if may_have_passed and not is_answered:
                lost[id, scenario.name] = Pair(id, scenario.name, scenario.role, before, after)
    return list(lost.values())
