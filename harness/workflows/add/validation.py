"""Runs a draft as the case that it will be, and gives it the rules that those runs support."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.corpus.case import Case, Role, Rule, Scenario
from harness.corpus.editing.header import SCENARIOS, Header
from harness.corpus.editing.known_failures import with_known_failures
from harness.corpus.editing.main_block import with_main_block
from harness.corpus.loading import parse_case
from harness.execution.findings import Finding
from harness.expectations.admissible_results import signature_from
from harness.expectations.rule_writing.revision import NEVER, Survey
from harness.expectations.rule_writing.writer import Revision, revise
from harness.intake.report import BugReport
from harness.intake.script_to_scenario import SCENARIO
from harness.intake.symptoms import Mismatch, mismatch, missing_package
from harness.plan.columns import own_columns
from harness.results.from_findings import results_of, signature_of
from harness.results.model import Result
from harness.verdict.chance import Tally
from harness.verdict.judging import is_known
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import same_outcome
from harness.verdict.status import Status
from harness.workflows.add.candidate_versions import Candidate
from harness.workflows.add.flakiness import failure_rate, repeat_for
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.programs import Runner, could_not_run
from harness.workflows.add.search import Reproduction
from harness.workflows.add.slowdown import Slowdown
from harness.workflows.add.uv_header import put_era
from harness.workflows.add.witnesses import later_runs


@dataclass(frozen=True)
class Addition:
    """What drafting a case came to. Nothing of it is written yet."""

    report: BugReport
    # The run that decided.
    finding: Finding
    notes: Sequence[Note] = ()
    # The new case, and the evidence for its rules.
    case: Case | None = None
    evidence: Revision | None = None
    # Or else why there is none, the package that the code lacked, and a draft worth editing.
    refusal: Refusal | None = None
    missing: str = ""
    draft: Case | None = None
    # The times, where the report is about speed.
    slowdown: Slowdown | None = None
    # How often the report's code failed, where that was counted.
    rate: Tally | None = None


def validate(
    runner: Runner,
    draft: Case,
    candidate: Candidate | None,
    found: Reproduction | None = None,
    earlier: Sequence[Note] = (),
) -> Addition:
    """Runs the draft on the candidate, or else on its own first column, and makes a case of it.

    `found` is what the search found, if the report was a bare program; `earlier` are its notes.
    """
    session, report = runner.session, runner.report
    finding = _run(runner, draft, candidate)
    bug = finding.outcomes.get(SCENARIO)
    if found and bug and (bug.passed or bug.unstable) and draft.scenarios[0].repeat == 1:
        # The search saw it fail, so it is flaky.
        rate = failure_rate(session, finding, draft.scenarios[0], is_suspected=True)
        if rate.is_mixed:
            repeated, note = with_repeat(draft, rate)
            addition = validate(runner, repeated, candidate, found, [*earlier, note])
            return replace(addition, rate=rate)
    notes = [Note(NoteKind.COMMENTS_UNREAD)] if report.lacks_comments else []
    notes += [*earlier, *python_note(report, finding)]

    def refused(refusal: Refusal) -> Addition:
        missing = next(filter(None, map(missing_package, finding.outcomes.values())), "")
        kept = draft if report.text else None
        return Addition(report, finding, notes, refusal=refusal, missing=missing, draft=kept)

    # The search has held its failure against the report, and the assertion may be our own.
    scenario = failing_scenario(finding, replace(report, text="") if found else report)
    if isinstance(scenario, Refusal):
        return refused(scenario)
    notes += _scenario_notes(finding)
    if found and bug and bug.name != found.failure:
        return refused(Refusal(Reason.FAILS_OTHERWISE_AS_A_SCENARIO, detail=bug.detail))
    working = _run_where_said_to_work(runner, finding, candidate) if candidate else {}
    refusal = None
    for release, good in working.items():
        outcome = good.outcomes[scenario.name]
        if outcome.passed:
            notes.append(Note(NoteKind.PASSES_AS_REPORTED, release))
        elif same_outcome(outcome, finding.outcomes[scenario.name]):
            refusal = Refusal(Reason.FAILS_WHERE_SAID_TO_WORK, release=release)
        else:
            notes.append(Note(NoteKind.FAILS_THOUGH_SAID_TO_WORK, release, detail=outcome.detail))
    if refusal:
        return refused(refusal)
    if found and report.text and (later := _on_later_releases(runner, finding, found.candidate)):
        notes.append(later)
    assert finding.request
    header = Header(draft.path, with_main_block(finding.job.case, scenario))
    notes += put_era(header, finding.job.case, finding.request, session.environments)
    passed = [good for good in working.values() if all(o.passed for o in good.outcomes.values())]
    revision = _with_rules(runner, parse_case(draft.path, header.text), finding, passed)
    return Addition(report, finding, notes, revision.case, revision)


def with_repeat(draft: Case, tally: Tally) -> tuple[Case, Note]:
    """The draft with the `repeat` that the rate of its failure calls for, and a note of that."""
    header, repeat = Header(draft.path, draft.source), repeat_for(tally)
    header.put((*SCENARIOS, SCENARIO), "repeat", repeat)
    return parse_case(draft.path, header.text), Note(NoteKind.REPEATED, str(repeat))


def failing_scenario(finding: Finding, report: BugReport) -> Scenario | Refusal:
    """The first bug scenario that failed, or why the run shows no bug that can be recorded."""
    bugs = []
    for scenario in _controls_first(finding):
        outcome = finding.outcomes[scenario.name]
        if outcome.passed or not outcome.ran:
            continue
        if reason := _why_no_evidence(scenario, outcome, report):
            return refusal_of(reason, scenario.name, outcome, report)
        if not all(finding.outcomes[control].passed for control in scenario.controls):
            return Refusal(Reason.CONTROL_DID_NOT_RUN, scenario.name)
        if scenario.role is Role.BUG:
            bugs.append(scenario)
    return bugs[0] if bugs else Refusal(Reason.NOTHING_FAILED)


def refusal_of(
    reason: Reason | Mismatch, scenario: str, outcome: Outcome, report: BugReport
) -> Refusal:
    """The refusal of a scenario's failure, with all that is needed to explain it."""
    detail, package = outcome.detail.rstrip("."), missing_package(outcome)
    exception = report.exceptions[-1] if report.exceptions else ""
    return Refusal(reason, scenario, detail, package=package, exception=exception)


def python_note(report: BugReport, finding: Finding) -> list[Note]:
    """A note if it ran on another Python than the report's, down to the patch release."""
    if report.exact_python in ("", finding.where.python):
        return []
    return [Note(NoteKind.OTHER_PYTHON, report.exact_python, [finding.where.python])]


def _run(runner: Runner, draft: Case, candidate: Candidate | None) -> Finding:
    session = runner.session
    if candidate:
        job = runner.job(draft, candidate.pins)
    else:
        job = session.planner.job(draft, own_columns([draft])[0])
    [finding] = session.engine.run([job], fresh=session.options.fresh, confirm_news=True)
    outcomes = list(finding.outcomes.values())
    broken = [outcome for outcome in outcomes if outcome.ending is Ending.ERROR]
    if broken or not any(outcome.ran for outcome in outcomes):
        raise could_not_run(runner.report.place, (broken or outcomes)[0].detail)
    return finding


def _controls_first(finding: Finding) -> list[Scenario]:
    return sorted(
        finding.job.case.scenarios, key=lambda scenario: scenario.role is not Role.CONTROL
    )


def _why_no_evidence(
    scenario: Scenario, outcome: Outcome, report: BugReport
) -> Reason | Mismatch | None:
    other = None if is_known(scenario, outcome) else mismatch(outcome, report, is_as_reported=True)
    if other in (Mismatch.MISSING_PACKAGE, Mismatch.MISSING_IMPORT):
        return other
    if scenario.role is Role.CONTROL:
        return Reason.CONTROL_FAILS
    if other:
        return other
    if signature_of(outcome) is None:
        return Reason.NO_SIGNATURE
    return Reason.FAILS_WHILE_LOADING if outcome.phase == "loading" else None


def _scenario_notes(finding: Finding) -> list[Note]:
    notes = []
    for scenario in _controls_first(finding):
        outcome = finding.outcomes[scenario.name]
        has_failed = outcome.ran and not outcome.passed
        if not has_failed and scenario.role is Role.BUG:
            notes.append(Note(NoteKind.DID_NOT_FAIL, scenario.name))
        if has_failed and outcome.unstable:
            notes.append(Note(NoteKind.UNSTABLE, scenario.name))
        if has_failed and scenario.role is Role.WORKAROUND:
            notes.append(Note(NoteKind.WORKAROUND_FAILS, scenario.name))
    return notes


def _run_where_said_to_work(
    runner: Runner, bad: Finding, candidate: Candidate
) -> dict[str, Finding]:
    findings = {}
    for package, version in runner.report.working.items():
        if bad.where.packages.get(package, version) != version:
            job = runner.job(bad.job.case, candidate.with_pin(package, version).pins)
            [findings[f"{package} {version}"]] = runner.session.run([job])
    return findings


def _on_later_releases(runner: Runner, bad: Finding, candidate: Candidate) -> Note | None:
    """Only a pass on a later release shows that a case asks for what is right."""

    def run(other: Candidate) -> Outcome:
        [finding] = runner.session.run([runner.job(bad.job.case, other.pins).only([SCENARIO])])
        return finding.outcomes[SCENARIO]

    bug = bad.outcomes[SCENARIO]
    runs = later_runs(runner, candidate, bug, run)
    newest, last = next(runs, (None, bug))
    if newest is None:
        return None
    if last.passed:
        return Note(NoteKind.PASSES_ON_NEWEST, str(newest))
    if same_outcome(last, bug):
        return Note(NoteKind.FAILS_ON_NEWEST, str(newest))
    for other, outcome in runs:
        if outcome.passed:
            return Note(NoteKind.PASSES_BEFORE_NEWEST, str(newest), [str(other)], last.detail)
    return Note(NoteKind.UNCONFIRMED, str(newest), detail=last.detail)


def _with_rules(runner: Runner, case: Case, bad: Finding, passed: Sequence[Finding]) -> Revision:
    """The case with its rules in its header, and their evidence still to be saved."""
    report = runner.report
    results = [result for finding in (bad, *passed) for result in results_of(finding)]
    anchor = next((name for name in report.working if passed and name in bad.where.packages), "jax")
    revision = revise(case, results, Survey(anchor), claimed=report.exceptions)
    rules = {**_signatures_alone(revision, results), **revision.rules}
    case = parse_case(case.path, with_known_failures(case.path, case.source, rules))
    return replace(revision, case=case, rules={})


def _signatures_alone(revision: Revision, results: Sequence[Result]) -> dict[str, list[Rule]]:
    """A failure that is no evidence of where the bug is, like an unstable one, still names it."""
    rules = {scenario.name: scenario.known_failures for scenario in revision.case.scenarios}
    return {
        result.scenario: [*rules[result.scenario], signature.expected(NEVER)]
        for result in results
        if result.status is Status.FAILED and (signature := signature_from(result.signature))
    }
