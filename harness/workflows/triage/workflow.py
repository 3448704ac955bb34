"""Runs a report, and then asks in turn: is it still there, is it known, since when, how small."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from harness.basics.errors import HarnessError, InputError, Unavailable
from harness.basics.files import write_atomically
from harness.corpus.case import Case, Role, Scenario
from harness.corpus.requirements import name_of
from harness.execution.findings import Finding
from harness.plan.releases import releases_between
from harness.verdict.status import Status
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.flakiness import failure_rate
from harness.workflows.add.notes import Note, NoteKind, Reason
from harness.workflows.add.programs import Runner
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.slowdown import Slowdown
from harness.workflows.add.validation import Addition
from harness.workflows.add.workflow import draft_case
from harness.workflows.bisect.descent import Origin, RepositoryFor, origins
from harness.workflows.bisect.workflow import BisectOptions, bisect
from harness.workflows.pinpoint.workflow import OLDEST_JAX, PinpointOptions, pinpoint
from harness.workflows.reduce.workflow import NO_GOOD, ReduceOptions, reduce
from harness.workflows.shared.compare_mode import OUTPUT, TIME, Comparing
from harness.workflows.shared.session import Session
from harness.workflows.triage import known
from harness.workflows.triage.answer import ReleaseResult, Triage, TriageConclusion, TriageStep
from harness.workflows.triage.wrong_values import compared_values

DEFAULT_BUDGET = 900.0
# What `add` says of other releases and of running the case, which a triage finds out better.
_SUPERSEDED = {
    *(NoteKind.PASSES_AS_REPORTED, NoteKind.PASSES_ON_NEWEST, NoteKind.PASSES_BEFORE_NEWEST),
    *(NoteKind.FAILS_ON_NEWEST, NoteKind.UNCONFIRMED, NoteKind.NEEDS_PYTHON),
}


@dataclass(frozen=True)
class TriageOptions:
    source: str
    jax: str = ""
    first: str = ""
    last: str = ""
    no_reduce: bool = False
    budget: float = DEFAULT_BUDGET
    comparing: Comparing = field(default_factory=Comparing)


class Steps:
    """Iterating takes one step after another, and fills in `found`."""

    def __init__(
        self,
        session: Session,
        options: TriageOptions,
        proposal: Proposal | None,
        repository_for: RepositoryFor,
    ) -> None:
        """With --compare there is no proposal, and the source is a user's own file.

        With a proposal, the session is one that `draft_case` takes.
        """
        self.found = Triage()
        self._session, self._options, self._proposal = session, options, proposal
        self._repository_for = repository_for
        self._deadline = time.monotonic() + options.budget
        # What to bisect and reduce, as `bisect` takes it and as read.
        self._pattern = ""
        self._case: Case | None = None
        self._bad: Finding | None = None
        self._scenario = Scenario("")
        if proposal is None:
            self._case = session.workspace.select_one(options.source)
            self._pattern = str(self._case.path)
            metric = ["--metric", options.comparing.metric] if options.comparing.metric else []
            self.found.flags = ["--compare", options.comparing.by, *metric]
        if options.first or options.last:
            releases_between(
                "jax", session.environments.releases("jax"), options.first, options.last, "triage"
            )

    def __iter__(self) -> Iterator[TriageStep]:
        work = {
            TriageStep.REPORTED: self._as_reported,
            TriageStep.LATEST: self._on_latest,
            TriageStep.KNOWN: self._known,
            TriageStep.CHANGES: self._changes,
            TriageStep.REDUCED: self._reduce,
        }
        if self._proposal is None:
            work = {TriageStep.CHANGES: self._compared, TriageStep.REDUCED: self._reduce}
        if self._options.no_reduce:
            del work[TriageStep.REDUCED]
        self.found.steps_left = left = list(work)
        work[TriageStep.PINPOINTED] = self._pinpoint
        while left:
            step = self._take(left[0], work[left[0]])
            # The later steps are about a bug that showed.
            is_shown = self.found.conclusion is TriageConclusion.REPRODUCED
            left[:] = left[1:] if is_shown else []
            if self.found.slowdown:
                # A time has no signature to look up, or to keep while reducing.
                left[:] = [each for each in left if each is TriageStep.CHANGES]
            if step is TriageStep.CHANGES and self._changed_numbers():
                left.insert(0, TriageStep.PINPOINTED)
            yield step

    def _compared(self) -> None:
        try:
            self._changes()
        finally:
            if self.found.origins:
                self.found.conclusion = TriageConclusion.REPRODUCED
                self.found.reported = ReleaseResult(self.found.origins[0].versions[1], "reproduced")
        if not self.found.origins and TriageStep.CHANGES not in self.found.doubts:
            self.found.conclusion = TriageConclusion.NOT_REPRODUCED

    def _take(self, step: TriageStep, work: Callable[[], None]) -> TriageStep:
        """A step that cannot tell says so, and the others go on."""
        try:
            if (
                step in (TriageStep.CHANGES, TriageStep.PINPOINTED, TriageStep.REDUCED)
                and time.monotonic() > self._deadline
            ):
                raise HarnessError("the budget was spent; run it again with a larger --budget")
            work()
        except (HarnessError, InputError, Unavailable) as error:
            self.found.doubts[step] = str(error).replace(f"{self._session.supervisor.scratch}/", "")
        return step

    def _as_reported(self) -> None:
        assert self._proposal
        # Apart from the corpus, which may have this report already.
        proposal = self._proposal.in_folder(self._session.supervisor.scratch / "cases")
        self.found.is_undated = proposal.is_undated
        self._draft(proposal)
        if self.found.conclusion is TriageConclusion.NOT_REPRODUCED and self.found.is_undated:
            self._where_cases_fail(proposal)
        if self._bad:
            self.found.values = compared_values(self._session, self._bad, self._scenario)

    def _where_cases_fail(self, proposal: Proposal) -> None:
        """Only a case's own failure counts, as an old release may just lack what the code calls."""
        found, cases, code = self.found, self._corpus(), proposal.report.code
        program = self._session.supervisor.scratch / "undated.py"
        write_atomically(program, code)
        releases = known.suspected_releases(program, cases)
        runner = Runner(self._session, proposal.report, proposal.draft)
        python = [f"python=={proposal.python}"] if proposal.python else []
        for release in releases:
            pins = [f"jax=={release}", *proposal.companions, *python]
            [run] = runner.run([(code, proposal.draft.scenarios[0].env)], pins)
            if alike := [c.id for c in cases if known.fails_alike(c, run.outcome, run.finding)]:
                self._draft(replace(proposal, jax=release))
                found.notes.insert(0, Note(NoteKind.RAN_WHERE_A_CASE_FAILS, alike[0]))
                return
        kind = NoteKind.NO_KNOWN_FAILURE if releases else NoteKind.NO_VERSION
        found.notes.append(Note(kind, others=releases))

    def _draft(self, proposal: Proposal) -> None:
        found, addition = self.found, draft_case(self._session, proposal, always_counts=True)
        finding = addition.finding
        bugs = [each for each in finding.job.case.scenarios if each.role is Role.BUG]
        ran = [each for each in bugs if each.name in finding.outcomes]
        scenario = next((s for s in ran if not finding.outcomes[s.name].passed), ran[0])
        found.conclusion = conclusion_of(addition) or found.conclusion
        is_shown = found.conclusion is TriageConclusion.REPRODUCED
        found.reported = _result(finding, scenario, Status.REPRODUCED if is_shown else None)
        found.draft, found.slowdown = addition.case or addition.draft, addition.slowdown
        found.notes = [note for note in addition.notes if note.kind not in _SUPERSEDED]
        if addition.refusal and not is_shown:
            found.notes.append(addition.refusal)
        self._count_failures(addition, scenario)
        if not (is_shown and found.draft):
            return
        # Under its own name, so that a second triage finds its runs in the cache.
        path = self._session.supervisor.scratch / found.draft.path.name
        write_atomically(path, found.draft.source)
        self._pattern = f"{path}::{scenario.name}"
        self._case = self._session.workspace.select_one(self._pattern)
        self._scenario = next(s for s in self._case.scenarios if s.name == scenario.name)
        if addition.slowdown:
            self._compare_times(addition.slowdown)
        else:
            self._bad = finding

    def _count_failures(self, addition: Addition, scenario: Scenario) -> None:
        """Takes the rate that `add` counted, which it does not for a file with named scenarios."""
        found, rate = self.found, addition.rate
        is_open = found.conclusion is TriageConclusion.INCONCLUSIVE
        if rate is None and not (is_open or addition.slowdown):
            is_suspected = scenario.repeat > 1
            rate = failure_rate(
                self._session, addition.finding, scenario, is_suspected=is_suspected
            )
        found.rate = rate if rate and rate.failures < rate.runs else None
        if rate and rate.failures and found.conclusion is TriageConclusion.NOT_REPRODUCED:
            # It failed, but no run has tied that failure to the report.
            found.conclusion = TriageConclusion.INCONCLUSIVE

    def _compare_times(self, slowdown: Slowdown) -> None:
        """Makes the bisection one of time, by default between the two releases that differ."""
        own = self._options
        first, last = sorted((slowdown.other, slowdown.reported), key=Version)
        if own.first or own.last:
            first, last = own.first, own.last
        self._options = replace(own, first=first, last=last, comparing=Comparing(TIME))
        self.found.flags = ["--compare", TIME]

    def _on_latest(self) -> None:
        assert self._case
        [case] = self._session.overridden([self._case])
        column = self._session.columns.one_from_flag("latest", [case])
        [finding] = self._session.run([self._session.planner.job(case, column)])
        self.found.latest = _result(finding, self._scenario, None)
        if self.found.latest.status not in (Status.PASSED, Status.REPRODUCED):
            self._on_newest_that_runs(case)

    def _on_newest_that_runs(self, case: Case) -> None:
        """A library that cannot run beside the newest JAX hides whether the bug is still there."""
        assert self._proposal
        if not (own := self.found.reported.version):
            return
        runner = Runner(self._session, self._proposal.report, case)
        versions = {"jax": own, **self.found.reported.packages}
        pins = tuple(f"{name}=={version}" for name, version in versions.items())
        if able := runner.on_newest_that_runs(Candidate(pins, {})):
            [finding] = self._session.run([runner.job(case, able.pins)])
            self.found.newest_that_runs = _result(finding, self._scenario, None)

    def _known(self) -> None:
        """Cases with the same report, or that expect this very failure on these versions."""
        assert self._bad and self._case
        outcome, cases = self._bad.outcomes[self._scenario.name], self._corpus()
        used = known.shared_apis(self._case.path, cases)
        for case in cases:
            is_same_report = case.issue and case.issue == self._case.issue
            if is_same_report or known.is_duplicate(self._session, case, outcome, self._bad, used):
                self.found.known[case.id] = case.issue
            # A wrong value has the words of whoever asserts it, so only its function can tell.
            elif (
                outcome.name == "AssertionError"
                and known.gives_a_wrong_value(case, self._bad)
                and used & set(case.apis)
            ):
                self.found.related[case.id] = case.issue

    def _corpus(self) -> Sequence[Case]:
        workspace = self._session.workspace
        return workspace.select() if workspace.paths else []

    def _changes(self) -> None:
        own = self._options
        options = BisectOptions(
            self._pattern, first=own.first, last=own.last, comparing=own.comparing
        )
        timeline = bisect(self._session, options)
        self.found.tested = [timeline.labels[point] for point in timeline.tested]
        if not own.comparing.by:
            # An API that an old release lacks makes a change too, but not one of this bug.
            states = timeline.searches[self._scenario.name].states
            changes = [
                c
                for c in timeline.changes
                if Status.REPRODUCED in (states[c.before].status, states[c.after].status)
            ]
            timeline = replace(timeline, changes=changes)
        for origin in origins(self._session, options, timeline, self._repository_within_budget):
            self.found.origins.append(origin)
        if not timeline.is_conclusive:
            self.found.doubts[TriageStep.CHANGES] = timeline.doubts

    def _repository_within_budget(self, package: str) -> Path | None:
        return self._repository_for(package) if time.monotonic() < self._deadline else None

    def _changed_numbers(self) -> Origin | None:
        """The last change of JAX's, where it is one of values or of time and can be watched."""
        is_a_value = self._bad and self._bad.outcomes[self._scenario.name].name == "AssertionError"
        if not (self._options.comparing.by in (OUTPUT, TIME) or is_a_value):
            return None
        of_jax = [each for each in self.found.origins if each.timeline.package == "jax"]
        watchable = [each for each in of_jax if Version(each.versions[0]) >= OLDEST_JAX]
        return watchable[-1] if watchable else None

    def _pinpoint(self) -> None:
        origin = self._changed_numbers()
        assert origin
        # The reduction gets the other half.
        budget = (self._deadline - time.monotonic()) / 2
        options = PinpointOptions(
            self._pattern, ",".join(origin.versions), self._options.comparing, budget
        )
        self.found.pinpointed = pinpoint(self._session, options)

    def _reduce(self) -> None:
        assert self._case
        if self._bad:
            jax, good = "reported", self._passing_release()
        else:
            good, jax = self.found.origins[0].versions
        left = self._deadline - time.monotonic()
        [case] = self._session.overridden([self._case])
        options = ReduceOptions(jax, good, left, self._options.comparing)
        self.found.reduction = reduce(self._session, case, options)

    def _passing_release(self) -> str:
        """One of JAX beside the last change that has one, or else the newest, or NO_GOOD."""
        for origin in reversed(self.found.origins):
            states = origin.timeline.searches[origin.change.scenario].states
            sides = zip(origin.versions, (origin.change.before, origin.change.after), strict=True)
            passing = [version for version, point in sides if states[point].status is Status.PASSED]
            if passing and origin.timeline.package == "jax":
                return passing[0]
        return "latest" if self.found.latest.status == Status.PASSED else NO_GOOD


def conclusion_of(addition: Addition) -> TriageConclusion | None:
    """Whether the report's bug showed; None where its run cannot tell."""
    if addition.refusal is None or addition.refusal.reason is Reason.SLOWER:
        return TriageConclusion.REPRODUCED
    # Printed values that nothing could be held against may well be wrong.
    is_unjudged = addition.report.text and Note(NoteKind.VALUES_UNJUDGED) in addition.notes
    if addition.refusal.reason is Reason.NOTHING_FAILED and not is_unjudged:
        return TriageConclusion.NOT_REPRODUCED
    return None


def _result(finding: Finding, scenario: Scenario, status: Status | None) -> ReleaseResult:
    case, where = finding.job.case, finding.where
    names = dict.fromkeys(map(name_of, (*case.reported, *case.dependencies)))
    others = {name: where.packages[name] for name in names if name in where.packages}
    others.pop("jax", None)
    if status is None:
        has_controls = all(name in finding.outcomes for name in scenario.controls)
        status = finding.verdict(
            scenario if has_controls else replace(scenario, controls=())
        ).status
    detail = finding.outcomes[scenario.name].detail
    python = {"python": where.python} if where.python else {}
    return ReleaseResult(where.packages.get("jax"), status, detail, others | python)
