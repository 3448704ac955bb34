"""Finds where a proposal's code shows the reported bug, and drafts a case of it there."""

from dataclasses import replace

from harness.basics.errors import InputError
from harness.corpus.case import Case
from harness.corpus.editing.formatting import formatted
from harness.corpus.requirements import name_of, versions_of, without
from harness.execution.findings import Finding
from harness.intake.draft import draft_of, with_reported
from harness.intake.report import BugReport, Variant
from harness.intake.script_to_scenario import SCENARIO, lift_variables
from harness.intake.second_tries import second_tries
from harness.intake.symptoms import (
    Mismatch,
    is_about_speed,
    may_be_flaky,
    mismatch,
    missing_package,
)
from harness.verdict.chance import Tally
from harness.verdict.outcome import Ending
from harness.workflows.add.candidate_versions import Candidate, CandidateVersions
from harness.workflows.add.doubts import doubt_about
from harness.workflows.add.flakiness import failure_rate, repeat_for
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.programs import ProgramRun, Runner
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.search import BugSearch, Reproduction
from harness.workflows.add.side_scenarios import passing_side_scenarios
from harness.workflows.add.slowdown import newest_named, timed
from harness.workflows.add.validation import (
    Addition,
    python_note,
    refusal_of,
    validate,
    with_repeat,
)
from harness.workflows.shared.session import Session


def draft_case(session: Session, proposal: Proposal, *, always_counts: bool = False) -> Addition:
    """Runs the proposal and makes a case of it, or a refusal. It writes nothing: see `save`.

    The session has `proposal.remaining(options)`, as the draft's header has taken in the rest.
    `always_counts` gives a bare program a rate even where nothing suggests chance.
    """
    assert session.options == proposal.remaining(session.options)
    runner = Runner(session, proposal.report, proposal.draft, always_counts)
    addition = _drafted(runner, proposal)
    left_out = [*proposal.unpublished, *(each.partition("=")[0] for each in proposal.secrets)]
    if addition.case and left_out:
        note = Note(NoteKind.NOT_IN_HEADER, others=left_out)
        return replace(addition, notes=[*addition.notes, note])
    return addition


def _drafted(runner: Runner, proposal: Proposal) -> Addition:
    report, draft = proposal.report, proposal.draft
    if draft.columns:
        if proposal.jax or proposal.python:
            raise InputError(
                f"{report.place}: has columns of its own; leave out --jax and --python."
            )
        return validate(runner, draft, None)
    stated = versions_of(draft.reported).get("jax") or report.versions.get("jax", "")
    candidates = CandidateVersions(runner.session, report, stated, proposal.jax, proposal.python)
    unpinned = without(draft.dependencies, [*map(name_of, proposal.companions), *draft.sources])
    companions = [*proposal.companions, *candidates.of_its_date(unpinned)]
    first = candidates.first(companions, draft.scenarios[0].env)
    if not proposal.is_bare:
        return validate(runner, with_reported(draft, first.pins), first)
    if is_about_speed(report) and (addition := _timed(runner, proposal, first)):
        return addition
    return _searched(runner, proposal, candidates, first)


def _timed(runner: Runner, proposal: Proposal, first: Candidate) -> Addition | None:
    """Compares the times of two releases. None if the program fails, which is then the news."""
    first = first if proposal.jax else newest_named(proposal.report, first)
    draft = with_reported(proposal.draft, first.pins)
    finding, slowdown = timed(runner, draft, first)
    if not all(outcome.passed for outcome in finding.outcomes.values()):
        return None
    reason = Reason.NOT_TIMED
    if slowdown:
        reason = Reason.SLOWER if slowdown.is_shown else Reason.NOT_SHOWN_SLOWER
    return Addition(
        proposal.report, finding, [], refusal=Refusal(reason), draft=draft, slowdown=slowdown
    )


def _searched(
    runner: Runner, proposal: Proposal, candidates: CandidateVersions, first: Candidate
) -> Addition:
    report = proposal.report
    readings = [Variant(code) for code in (report.code, *second_tries(report))]
    variants = [*readings, *sorted(report.variants, key=lambda each: each.is_advice)]
    # The candidates carry the variables, so that a control can do without them.
    codes = [lift_variables(proposal.draft.path, formatted(each.code))[0] for each in variants]
    search = BugSearch(runner, codes)
    search.run(candidates, first)
    found, notes = search.found, []
    if len(search.tried) > 1:
        notes.append(Note(NoteKind.TRIED, others=list(dict.fromkeys(map(str, search.tried)))))
    if found is None:
        return _not_found(search, proposal, notes)
    reproducer = replace(report, code=found.code, variables=found.candidate.variables)
    whole, pins = found.run.fails_in_opening, found.candidate.pins
    doubt = doubt_about(runner, found)
    if isinstance(doubt, Note):
        notes.append(doubt)
    elif doubt:
        draft = with_reported(draft_of(reproducer, proposal.options, whole=whole), pins)
        finding = _as_a_scenario(found.run, draft)
        return Addition(report, finding, notes, refusal=doubt, draft=draft)
    rate = search.rate or _rate(runner, found)
    tries = list(zip(variants, search.runs, strict=True))
    # Another reading of the failing program is no control, even if it passes.
    others = tries[len(readings) :]
    if any(run is found.run for _, run in others):
        others.insert(0, tries[0])
    sides = passing_side_scenarios(runner, found, others, repeat_for(rate))
    draft = with_reported(draft_of(reproducer, proposal.options, sides, whole=whole), pins)
    if found.check and found.witness:
        notes.append(Note(NoteKind.ORIGIN_OF_RIGHT_VALUE, found.check.origin))
        if found.witness.reference:
            notes.append(Note(NoteKind.BORNE_OUT, found.witness.name))
    if report.called_intended:
        notes.append(Note(NoteKind.CALLED_INTENDED, detail=report.called_intended))
    if rate and rate.is_mixed:
        draft, note = with_repeat(draft, rate)
        notes.append(note)
    addition = validate(runner, draft, found.candidate, found, notes)
    return replace(addition, rate=addition.rate or rate)


def _rate(runner: Runner, found: Reproduction) -> Tally | None:
    """How often the failure shows; None where there is no call to count."""
    run = found.run
    # A crash often depends on what lies in memory.
    is_suspected = run.outcome.ending is Ending.SIGNAL or may_be_flaky(run.code, run.text)
    if not (is_suspected or runner.always_counts):
        return None
    if found.check:
        run = runner.run_one(found.code, found.candidate)
    return failure_rate(runner.session, run.finding, run.scenario, is_suspected=is_suspected)


def _not_found(search: BugSearch, proposal: Proposal, notes: list[Note]) -> Addition:
    report, own = proposal.report, search.runs[0]
    failed = next((run for run in search.runs if not run.outcome.passed), None)
    hints = own.oracles.hints() if own.outcome.passed else []
    refusal = Refusal(Reason.NOTHING_FAILED)
    if hints:
        refusal = _unjudged(search, report) or refusal
        notes.append(Note(NoteKind.VALUES_UNJUDGED))
        if search.asked:
            notes.append(Note(NoteKind.HELD_AGAINST, others=list(dict.fromkeys(search.asked))))
        notes.append(Note(NoteKind.DRAFT_HAS_HINTS))
    elif removal := search.runner.removal_behind(own):
        refusal = Refusal(Reason.REMOVED, removal=removal)
    elif failed and failed.outcome.ran and (own is failed or missing_package(failed.outcome)):
        own = failed
        reason = mismatch(own.outcome, report, is_as_reported=True) or Mismatch.NO_SUCH_ERROR
        refusal = refusal_of(reason, SCENARIO, own.outcome, report)
    draft = with_reported(proposal.draft, search.tried[0].pins)
    source = draft.source + "".join(f"    {hint}\n" for hint in hints)
    kept = replace(draft, source=source) if report.text or hints else None
    finding = _as_a_scenario(own, draft)
    notes += python_note(report, finding)
    missing = missing_package(own.outcome)
    return Addition(
        report, finding, notes, refusal=refusal, missing=missing, draft=kept, rate=search.rate
    )


def _unjudged(search: BugSearch, report: BugReport) -> Refusal | None:
    """What speaks against the shown values being a bug, or else the claim that no run bore out."""
    if report.called_intended:
        return Refusal(Reason.CALLED_INTENDED, detail=report.called_intended)
    if search.is_rounding:
        return Refusal(Reason.ROUNDING)
    if contradicted := search.runs[0].oracles.unconfirmed_claim():
        shown, value, claim = contradicted
        seen = " ".join(value.text.split())[:100]
        return Refusal(Reason.CLAIM_UNCONFIRMED, detail=seen, shown=shown.text, claim=claim.quote)
    return None


def _as_a_scenario(run: ProgramRun, draft: Case) -> Finding:
    """A program's run, as if it had been that of the draft's one scenario."""
    job = replace(run.finding.job, case=draft)
    return replace(run.finding, job=job, outcomes={SCENARIO: run.outcome})
