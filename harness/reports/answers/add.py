"""What `add` is about to run, and what came of it, as text."""

from collections.abc import Iterator

from harness.corpus.requirements import name_of
from harness.intake.symptoms import Mismatch
from harness.reports.answers.jax_names import describe_fate
from harness.reports.output_diff import describe_ratio
from harness.verdict.chance import Tally
from harness.workflows.add.compatibility import Removal
from harness.workflows.add.notes import Note, NoteKind, Reason, Refusal
from harness.workflows.add.proposal import Proposal
from harness.workflows.add.saving import Saved
from harness.workflows.add.slowdown import Slowdown
from harness.workflows.add.validation import Addition

NOTES = {
    NoteKind.COMMENTS_UNREAD: "Some comments could not be fetched.",
    NoteKind.OTHER_PYTHON: "The report's Python is {subject}, but this ran on {others}.",
    NoteKind.TRIED: "Tried {others}.",
    NoteKind.ORIGIN_OF_RIGHT_VALUE: "The right value comes from {subject}.",
    NoteKind.VALUES_UNJUDGED: "It printed values, but no run shows one of them to be wrong.",
    NoteKind.HELD_AGAINST: "They were held against {others}.",
    NoteKind.BORNE_OUT: "The assertion passes with {subject}, and float64 does not close the gap.",
    NoteKind.CALLED_INTENDED: 'The thread says "{detail}", but a later release passes.',
    NoteKind.ONLY_THE_LIBRARY_REFUSES: "{subject} raises this itself, so it may be a known limit; "
    "the code passes with JAX's own transformation in place of {subject}'s.",
    NoteKind.DRAFT_HAS_HINTS: "The draft ends with each as a comment, ready to turn into an "
    "assert.",
    NoteKind.REPEATED: "The case has repeat = {subject}, so that a pass is more than luck.",
    NoteKind.UNSTABLE: "{subject} ended differently in two runs; give it `repeat`.",
    NoteKind.DID_NOT_FAIL: "{subject} did not fail here, so it has no signature yet.",
    NoteKind.WORKAROUND_FAILS: "The workaround {subject} fails too, and is recorded as failing.",
    NoteKind.PASSES_AS_REPORTED: "It passes on {subject}, as the report says.",
    NoteKind.FAILS_THOUGH_SAID_TO_WORK: "{subject} is said to work, but gave {detail}.",
    NoteKind.PASSES_ON_NEWEST: "It passes on {subject}, the newest; `jaxbugs bisect --write` "
    "finds the fix.",
    NoteKind.FAILS_ON_NEWEST: "It fails on {subject} too: the bug is alive, or the case asks for "
    "the wrong thing.",
    NoteKind.PASSES_BEFORE_NEWEST: "It passes on {others}. On {subject} it ends otherwise "
    "({detail}).",
    NoteKind.UNCONFIRMED: "On {subject} it ends otherwise ({detail}), so nothing confirms the "
    "case.",
    NoteKind.JAXLIB_DROPPED: "The index no longer has this jaxlib, so `uv run` cannot install it.",
    NoteKind.NEEDS_PYTHON: "Run it alone with `uv run --python {others} {subject}`.",
    NoteKind.NOT_IN_HEADER: "{others} is not in the header, so the failure is named but expected "
    "nowhere; make the case run without it, run it, then `jaxbugs accept`.",
    NoteKind.RAN_WHERE_A_CASE_FAILS: "It names no version, so it ran where {subject} fails.",
    NoteKind.NO_KNOWN_FAILURE: "It names no version, and no known failure showed on jax {others}; "
    "name a release with --jax.",
    NoteKind.NO_VERSION: "It names no version; name a release with --jax.",
}
_BUT = "{scenario} fails with {detail}, but the report"
_OTHER_VERSIONS = "name other versions with --jax and --with"
_IF_A_BUG = "if it is a bug all the same, `add` the draft with an assertion of yours"
REFUSALS: dict[Reason | Mismatch, str] = {
    Reason.NOTHING_FAILED: "no bug scenario failed; assert the right behaviour, or name the "
    "versions that have the bug with --jax and --with",
    Reason.CONTROL_FAILS: "the control {scenario} fails too ({detail}), so a failure proves "
    "nothing; mend it",
    Reason.CONTROL_DID_NOT_RUN: "a control of {scenario} did not run; mend its `requires`",
    Reason.NO_SIGNATURE: "{scenario} ended in a way that no signature names ({detail}); make it "
    "smaller",
    Reason.FAILS_WHILE_LOADING: "the file fails before {scenario} starts ({detail}); move that "
    "code into the scenario",
    Reason.FAILS_OTHERWISE_AS_A_SCENARIO: "as a scenario its code fails otherwise ({detail}); "
    "mend the draft",
    Reason.FAILS_WHERE_SAID_TO_WORK: "it fails in the same way on {release}, which the report "
    "says works",
    Reason.CLAIM_UNCONFIRMED: "{shown} is {detail} and the report says `{claim}`, but no other "
    "release or reference bears that out; if it is right, assert it in the draft and `add` that",
    Reason.CHECK_UNCONFIRMED: "its check fails ({detail}) and passes on no release that was tried, "
    "so it may ask for the wrong thing; if it is right, `add` the draft",
    Reason.FAILS_WITHOUT_JAX: "its check fails ({detail}), but so it does with NumPy and SciPy in "
    "place of JAX, so it may ask for the wrong thing; if it is right, `add` the draft",
    Reason.OTHER_API: "the code uses a name or an argument that this release lacks ({detail}), and "
    "no later one has it; if that is a bug, `add` the draft",
    Reason.ROUNDING: "the difference goes away in float64 or lies within its dtype's rounding, so "
    f"it may be no bug; {_IF_A_BUG}",
    Reason.REORDERED: "the values agree without jit, but the compiler may reorder arithmetic, "
    f"which shows in an overflow or with extreme numbers; {_IF_A_BUG}",
    Reason.CALLED_INTENDED: 'the thread calls this intended ("{detail}"), and no later release '
    f"shows otherwise; {_IF_A_BUG}",
    Reason.RAISED_ON_PURPOSE: "{package} raises this {detail} on purpose, and no other release "
    "that was tried accepts the code without a warning; if it is a bug all the same, `add` the "
    "draft",
    Reason.SLOWER: "it is slower as reported, but a time makes no case; `jaxbugs bisect --compare "
    "time` on the draft finds the release",
    Reason.NOT_SHOWN_SLOWER: "these times show no slowdown; name two releases to `jaxbugs bisect "
    "--compare time` on the draft",
    Reason.NOT_TIMED: "it is about speed, but ran on no second release; name two to `jaxbugs "
    "bisect --compare time` on the draft",
    Mismatch.MISSING_PACKAGE: "{scenario} only misses an import ({detail}); run `add` again with "
    "--with {package}",
    Mismatch.MISSING_IMPORT: "{scenario} only misses an import ({detail}); name the package with "
    "--with, or other versions with --jax",
    Mismatch.INCOMPLETE: "{scenario} looks incomplete ({detail}); supply what it lacks",
    Mismatch.REPORT_IS_ABOUT_THE_MESSAGE: f"{_BUT} is about the message; assert the right one",
    Mismatch.REPORT_WANTS_AN_ERROR: f"{_BUT} asks for an error; assert the right one",
    Mismatch.UNREPORTED_ENDING: "{scenario} ends with {detail}, of which the report says nothing",
    Mismatch.OTHER_MESSAGE: f"{_BUT} shows another message; {_OTHER_VERSIONS}",
    Mismatch.OTHER_EXCEPTION: f"{_BUT} shows {{exception}}; {_OTHER_VERSIONS}",
    Mismatch.NO_SUCH_ERROR: f"{_BUT} shows no such error; {_OTHER_VERSIONS}",
}


def note_text(note: Note) -> str:
    # Each set of versions that was tried has commas of its own.
    separator = "; " if note.kind in (NoteKind.TRIED, NoteKind.HELD_AGAINST) else ", "
    others = separator.join(note.others)
    return NOTES[note.kind].format(subject=note.subject, others=others, detail=note.detail)


def refusal_text(refusal: Refusal) -> str:
    if refusal.removal:
        return _removal_text(refusal.removal)
    return REFUSALS[refusal.reason].format_map(vars(refusal))


def _removal_text(removal: Removal) -> str:
    fate = removal.fate
    if fate.replacement != fate.advice:
        way_on = f"its replacement is {fate.replacement}"
    elif fate.advice:
        way_on = f'JAX says "{fate.advice.rstrip(".")}"'
    else:
        way_on = "JAX named no replacement"
    text = f"this is a deliberate removal, and no bug of JAX: {describe_fate(fate)}; {way_on}"
    if removal.used_by:
        text += f". This release of {removal.used_by} still uses it"
    return text


def slowdown_text(slowdown: Slowdown) -> str:
    """Both times, and how they were taken."""
    ratio, releases = slowdown.ratio, f"jax {slowdown.reported} against jax {slowdown.other}"
    if slowdown.took_turns:
        return f"Seconds on {releases}: {describe_ratio(ratio)}"
    times = f"{ratio.after.median:.3g} against {ratio.before.median:.3g}"
    return f"Seconds on {releases}: {times}, in one run each."


def rate_text(rate: Tally) -> str:
    """How often the code failed; empty if it always did."""
    if rate.failures == rate.runs:
        return ""
    if rate.failures:
        return f"It is flaky: it failed in {rate} runs."
    # The rate that would have shown in 19 of 20 such series.
    missed = 1 - 0.05 ** (1 / rate.runs)
    return f"It passed all {rate.runs} runs; a failure in under {missed:.0%} of runs may be missed."


def proposal_lines(proposal: Proposal) -> Iterator[str]:
    """All that would be installed and run, for a user to read before agreeing."""
    place, source = proposal.report.place, proposal.pinned_draft.source
    yield f"The code from {place}, as it would run:\n\n{source}"
    for variant in proposal.report.variants:
        yield f"Another program from the same thread, which would run too:\n\n{variant.code}"
    if advised := proposal.report.advised_variables:
        yield f"Variables to try, from the thread: {', '.join(map('='.join, advised.items()))}"
    yield f"Packages, guessed from the issue: {', '.join(proposal.packages)}"


def addition_lines(addition: Addition, saved: Saved) -> Iterator[str]:
    """Where it ran, how each scenario ended, and what is left to do."""
    finding = addition.finding
    case, where = finding.job.case, finding.where
    names = dict.fromkeys(map(name_of, (*case.reported, *case.dependencies)))
    versions = [f"{name} {where.packages[name]}" for name in names if name in where.packages]
    yield f"Ran on {', '.join([*versions, f'Python {where.python}'])}:"
    width = max(len(scenario.name) for scenario in case.scenarios)
    for scenario in case.scenarios:
        outcome = finding.outcomes[scenario.name]
        ending = "passed" if outcome.passed else outcome.detail
        yield f"  {scenario.name:{width}}  {scenario.role:10}  {ending}"
    if addition.case:
        yield f"Wrote {addition.case.path}"
    if addition.slowdown:
        yield slowdown_text(addition.slowdown)
    if addition.rate and (rate := rate_text(addition.rate)):
        yield rate
    yield from map(note_text, addition.notes)
    problems = list(saved.problems)
    if saved.lacks_locks:
        problems.append("locks/: has no pins for this case; run `jaxbugs lock`.")
    if problems:
        yield from ("`jaxbugs lint` still wants:", *(f"  {problem}" for problem in problems))


def refusal_line(place: str, refusal: Refusal, saved: Saved) -> str:
    kept = f" The draft is in {saved.draft}." if saved.draft else ""
    return f"jaxbugs: {place}: {refusal_text(refusal)}.{kept}"
