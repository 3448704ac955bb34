"""Finds where a proposal's code shows the reported bug, and makes a draft of it there."""

from dataclasses import replace

from harness.basics.errors import InputError
from harness.basics.scrubbing import scrub
from harness.corpus.editing.formatting import formatted
from harness.corpus.requirements import name_of, versions_of, without
from harness.intake.draft import draft_of, with_reported
from harness.intake.report import Variant
from harness.intake.script_to_scenario import SCENARIO, fails_in_opening, lift_variables
from harness.intake.second_tries import second_tries
from harness.intake.symptoms import missing_package
from harness.workflows.add.conclusion import Addition, conclude, python_note
from harness.workflows.add.extras import passing_extras
from harness.workflows.add.files import keep_draft
from harness.workflows.add.programs import Programs
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.search import Search
from harness.workflows.add.settings import Settings
from harness.workflows.add.trial import NOTHING_FAILED
from harness.workflows.shared.session import Session


def add(session: Session, proposal: Proposal) -> Addition:
    # The draft's header has taken in the other options, so they override nothing.
    options = replace(session.options, python="", env=proposal.secrets, extras=proposal.unpublished)
    session, report, draft = replace(session, options=options), proposal.report, proposal.draft
    programs = Programs(session, report, draft)
    if draft.columns:
        if proposal.jax or proposal.python:
            raise InputError(
                f"{report.place}: has columns of its own; leave out --jax and --python."
            )
        return conclude(programs, proposal, draft, None)
    stated = versions_of(draft.reported).get("jax") or report.versions.get("jax", "")
    settings = Settings(session, report, stated, proposal.jax, proposal.python)
    unpinned = without(draft.dependencies, [*map(name_of, proposal.companions), *draft.sources])
    companions = [*proposal.companions, *settings.of_its_date(unpinned)]
    first = settings.first(companions, draft.scenarios[0].env)
    if not proposal.is_bare:
        return conclude(programs, proposal, with_reported(draft, first.pins), first)
    readings = [Variant(code) for code in (report.code, *second_tries(report))]
    variants = [*readings, *sorted(report.variants, key=lambda each: each.is_advice)]
    # The settings carry the variables, so that a control can do without them.
    codes = [lift_variables(draft.path, formatted(variant.code))[0] for variant in variants]
    search = Search(programs, codes)
    search.run(settings, first)
    tried = (
        [f"Tried {'; '.join(dict.fromkeys(map(str, search.tried)))}."] if search.tried[1:] else []
    )
    shown = search.shown
    if shown is None:
        return _not_shown(search, proposal, tried)
    tries = list(zip(variants, search.attempts, strict=True))
    others = tries[len(readings) :]
    # Another reading of the failing program is no control, even if it passes.
    is_of_the_thread = any(attempt is shown.attempt for _, attempt in others)
    extras = passing_extras(programs, shown, [*tries[:is_of_the_thread], *others])
    found = replace(report, code=shown.code, variables=shown.setting.variables)
    failing = shown.attempt.failing_statement
    fails_early = failing is not None and fails_in_opening(shown.attempt.code, failing)
    draft = draft_of(found, proposal.wishes, extras, whole=fails_early)
    notes = [
        *tried,
        *([f"The right value comes from {shown.check.origin}."] if shown.check else []),
    ]
    draft = with_reported(draft, shown.setting.pins)
    return conclude(programs, proposal, draft, shown.setting, shown, notes)


def _not_shown(search: Search, proposal: Proposal, notes: list[str]) -> Addition:
    report, first = proposal.report, search.tried[0]
    failed = [attempt for attempt in search.attempts if not attempt.outcome.passed]
    own = search.attempts[0]
    hints = own.oracles.hints() if own.outcome.passed else []
    refusal = NOTHING_FAILED
    if hints:
        notes.append("It printed values, but the report gives none as right that they contradict.")
        notes.append("The draft ends with each as a comment, ready to turn into an assert.")
    elif (
        failed
        and failed[0].outcome.ran
        and (own is failed[0] or missing_package(failed[0].outcome))
    ):
        own = failed[0]
        refusal = f"{SCENARIO} {scrub(search.programs.trouble(own, first))}"
    draft = with_reported(proposal.draft, first.pins)
    source = draft.source + "".join(f"    {hint}\n" for hint in hints)
    kept = keep_draft(replace(draft, source=source)) if report.text or hints else None
    finding = replace(
        own.finding, job=replace(own.finding.job, case=draft), outcomes={SCENARIO: own.outcome}
    )
    notes += python_note(report, finding)
    return Addition(report, finding, None, refusal, missing_package(own.outcome), kept, notes)
