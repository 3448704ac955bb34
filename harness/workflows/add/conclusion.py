"""The last step of `add`: runs the draft as the case that it will be, and writes it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.basics.errors import HarnessError, InputError
from harness.basics.scrubbing import scrub
from harness.corpus.case import Case, Rule
from harness.corpus.editing.header import SCENARIOS, Header
from harness.corpus.editing.known_failures import with_known_failures
from harness.corpus.editing.main_block import with_main_block
from harness.corpus.lint import case_problems
from harness.corpus.loading import parse_case
from harness.corpus.workspace import Workspace
from harness.execution.findings import Finding
from harness.expectations.admissible_results import rule_from
from harness.expectations.rule_writing.revision import NEVER, Survey
from harness.expectations.rule_writing.writer import Revision, revise
from harness.intake.report import Report
from harness.intake.script_to_scenario import SCENARIO
from harness.intake.symptoms import missing_package
from harness.plan.columns import own_columns
from harness.plan.options import Options
from harness.results.from_findings import results_of
from harness.results.model import Result
from harness.verdict.outcome import Ending
from harness.verdict.signatures import same_outcome
from harness.verdict.status import Status
from harness.workflows.add.confirmation import confirmation
from harness.workflows.add.files import keep_draft, write_new
from harness.workflows.add.programs import Programs, Shown
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.search import could_not_run
from harness.workflows.add.settings import Setting
from harness.workflows.add.trial import Trial, judge_trial
from harness.workflows.add.uv_header import put_era
from harness.workflows.lock import stale_locks
from harness.workflows.shared.session import Session

FLAKY_REPEAT = 10


@dataclass(frozen=True)
class Addition:
    report: Report
    # The run that decided.
    finding: Finding
    # The case that was written, or else why none was.
    case: Case | None = None
    refusal: str = ""
    # The package that the code lacked, if that is why.
    missing: str = ""
    # Where an issue's code was saved, if it made no case.
    draft: Path | None = None
    notes: Sequence[str] = ()
    # What `lint` still wants of the case.
    problems: Sequence[str] = field(default_factory=list)


def conclude(
    programs: Programs,
    proposal: Proposal,
    draft: Case,
    setting: Setting | None,
    shown: Shown | None = None,
    notes: Sequence[str] = (),
) -> Addition:
    """`shown` is what the search found, if the report was a bare program."""
    session, report = programs.session, proposal.report
    job = (
        programs.job(draft, setting.pins)
        if setting
        else session.planner.job(draft, own_columns([draft])[0])
    )
    [finding] = session.engine.run([job], fresh=session.options.fresh, confirm_news=True)
    outcomes = list(finding.outcomes.values())
    broken = [outcome for outcome in outcomes if outcome.ending is Ending.ERROR]
    if broken or not any(outcome.ran for outcome in outcomes):
        raise could_not_run(report.place, (broken or outcomes)[0].detail)
    bug = finding.outcomes.get(SCENARIO)
    if shown and bug and (bug.passed or bug.unstable) and draft.scenarios[0].repeat == 1:
        # The search saw it fail, so it is flaky.
        header = Header(draft.path, draft.source)
        header.put((*SCENARIOS, SCENARIO), "repeat", FLAKY_REPEAT)
        notes = [*notes, f"It does not fail in every run, so it has repeat = {FLAKY_REPEAT}."]
        repeated = parse_case(draft.path, header.text)
        return conclude(programs, proposal, repeated, setting, shown, notes)
    # The search has held its failure against the report, and the assertion may be our own.
    trial = judge_trial(finding, replace(report, text="") if shown else report)
    if shown and bug and not trial.refusal and bug.name != shown.failure:
        trial.refusal = (
            f"as a scenario its code fails otherwise ({scrub(bug.detail)}); mend the draft"
        )
    trial.notes[:0] = [*report.notes, *notes, *python_note(report, finding)]
    working = _on_working_releases(programs, finding, setting, trial) if setting else []
    if trial.refusal:
        missing = next(filter(None, map(missing_package, outcomes)), "")
        kept = keep_draft(draft) if report.text else None
        return Addition(report, finding, None, trial.refusal, missing, kept, trial.notes)
    if shown and report.text:
        trial.notes += confirmation(programs, finding, shown.setting)
    case = _standalone(session, finding, trial)
    results = [r for each in (finding, *working) for r in results_of(each, session.options.flags)]
    anchor = next(
        (name for name in report.working if working and name in finding.facts.packages), "jax"
    )
    revision = revise(case, results, Survey(anchor), claimed=report.exceptions)
    rules = {**_signatures_alone(revision, results), **revision.rules}
    case = parse_case(case.path, with_known_failures(case.path, case.source, rules))
    write_new(case.path, case.source)
    replace(revision, case=case, rules={}).save()
    if left_out := [*proposal.unpublished, *(s.partition("=")[0] for s in proposal.secrets)]:
        trial.notes.append(
            f"{', '.join(left_out)} is not in the header, so the failure is named but expected "
            "nowhere; make the case run without it, run it, then `jaxbugs accept`."
        )
    return Addition(report, finding, case, notes=trial.notes, problems=_lint(session, case))


def _on_working_releases(
    programs: Programs, bad: Finding, setting: Setting, trial: Trial
) -> list[Finding]:
    """The runs that passed where the report says they do. The same failure there is a refusal."""
    passed = []
    for package, version in programs.report.working.items() if not trial.refusal else ():
        assert trial.shown_by
        if bad.facts.packages.get(package, version) == version:
            continue
        job = programs.job(bad.job.case, setting.with_pin(package, version).pins)
        [good] = programs.session.run([job])
        outcome, release = good.outcomes[trial.shown_by.name], f"{package} {version}"
        if all(each.passed for each in good.outcomes.values()):
            passed.append(good)
        if outcome.passed:
            trial.notes.append(f"It passes on {release}, as the report says.")
        elif same_outcome(outcome, bad.outcomes[trial.shown_by.name]):
            trial.refusal = f"it fails in the same way on {release}, which the report says works"
        else:
            trial.notes.append(f"{release} is said to work, but gave {scrub(outcome.detail)}.")
    return passed


def python_note(report: Report, finding: Finding) -> list[str]:
    if report.exact_python in ("", finding.facts.python):
        return []
    return [
        f"The report's Python is {report.exact_python}, but this ran on {finding.facts.python}."
    ]


def _lint(session: Session, case: Case) -> list[str]:
    """As `jaxbugs lint` would say it. A matrix that cannot be read is for that command to tell."""
    problems = case_problems(case)
    with suppress(InputError, HarnessError):
        stale = stale_locks(
            replace(session, options=Options(), workspace=Workspace.find()), [case], whole=False
        )
        problems += ["locks/: has no pins for this case; run `jaxbugs lock`."] * bool(stale)
    return problems


def _standalone(session: Session, finding: Finding, trial: Trial) -> Case:
    """The draft with what `uv run FILE` needs to show the bug."""
    draft, request = finding.job.case, finding.request
    assert request and trial.shown_by
    header = Header(draft.path, with_main_block(draft, trial.shown_by))
    resolution = session.environments.resolve(replace(request, sources=()))
    trial.notes += put_era(header, draft, request, resolution, session.environments)
    return parse_case(draft.path, header.text)


def _signatures_alone(revision: Revision, results: Sequence[Result]) -> dict[str, list[Rule]]:
    """A failure that is no evidence of where the bug is, like an unstable one, still names it."""
    rules = {scenario.name: scenario.known_failures for scenario in revision.case.scenarios}
    return {
        result.scenario: [*rules[result.scenario], replace(signature, when=NEVER)]
        for result in results
        if result.status is Status.FAILED and (signature := rule_from(result.signature))
    }
