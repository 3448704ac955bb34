"""Finds where a proposal's code shows the reported bug, and drafts a case of it there."""

from dataclasses import replace

from harness.basics.errors import InputError
from harness.corpus.editing.formatting import formatted
from harness.corpus.requirements import name_of, versions_of, without
from harness.intake.draft import draft_of, with_reported
from harness.intake.report import Variant
from harness.intake.script_to_scenario import SCENARIO, lift_variables
from harness.intake.second_tries import second_tries
from harness.intake.symptoms import Mismatch, mismatch, missing_package
from harness.workflows.add.candidate_versions import Candidate, CandidateVersions
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.programs import BugSearch, Runner
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.side_scenarios import passing_side_scenarios
from harness.workflows.add.validation import Addition, python_note, refusal_of, validate
from harness.workflows.shared.session import Session


def draft_case(session: Session, proposal: Proposal) -> Addition:
    """Runs the proposal and makes a case of it, or a refusal. It writes nothing: see `save`.

    The session has `proposal.remaining(options)`, as the draft's header has taken in the rest.
    """
    assert session.options == proposal.remaining(session.options)
    addition = _drafted(Runner(session, proposal.report, proposal.draft), proposal)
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
    if proposal.is_bare:
        return _searched(runner, proposal, candidates, first)
    return validate(runner, with_reported(draft, first.pins), first)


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
    tries = list(zip(variants, search.runs, strict=True))
    # Another reading of the failing program is no control, even if it passes.
    others = tries[len(readings) :]
    if any(run is found.run for _, run in others):
        others.insert(0, tries[0])
    sides = passing_side_scenarios(runner, found, others)
    reproducer = replace(report, code=found.code, variables=found.candidate.variables)
    draft = draft_of(reproducer, proposal.options, sides, whole=found.run.fails_in_opening)
    if found.check:
        notes.append(Note(NoteKind.ORIGIN_OF_RIGHT_VALUE, found.check.origin))
    draft = with_reported(draft, found.candidate.pins)
    return validate(runner, draft, found.candidate, found, notes)


def _not_found(search: BugSearch, proposal: Proposal, notes: list[Note]) -> Addition:
    report, own = proposal.report, search.runs[0]
    failed = next((run for run in search.runs if not run.outcome.passed), None)
    hints = own.oracles.hints() if own.outcome.passed else []
    refusal = Refusal(Reason.NOTHING_FAILED)
    if hints:
        notes += [Note(NoteKind.VALUES_UNJUDGED), Note(NoteKind.DRAFT_HAS_HINTS)]
    elif failed and failed.outcome.ran and (own is failed or missing_package(failed.outcome)):
        own = failed
        reason = mismatch(own.outcome, report, is_as_reported=True) or Mismatch.NO_SUCH_ERROR
        refusal = refusal_of(reason, SCENARIO, own.outcome, report)
    draft = with_reported(proposal.draft, search.tried[0].pins)
    source = draft.source + "".join(f"    {hint}\n" for hint in hints)
    kept = replace(draft, source=source) if report.text or hints else None
    finding = replace(
        own.finding, job=replace(own.finding.job, case=draft), outcomes={SCENARIO: own.outcome}
    )
    notes += python_note(report, finding)
    missing = missing_package(own.outcome)
    return Addition(report, finding, notes, refusal=refusal, missing=missing, draft=kept)
