"""A triage as lines for the terminal, as a reply to paste, and as JSON."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import asdict

from harness.basics.scrubbing import scrub
from harness.corpus.case import Case
from harness.corpus.requirements import major_minor
from harness.reports.answers import bisect
from harness.reports.answers.add import note_text, rate_text, refusal_text, slowdown_text
from harness.reports.answers.jax_names import fate_as_json
from harness.reports.answers.pinpoint import Answer
from harness.reports.output_diff import describe_ratio, side_by_side
from harness.reports.wording import code, count, first_line, join
from harness.verdict.status import Status
from harness.workflows.add.notes import Refusal
from harness.workflows.add.slowdown import Slowdown
from harness.workflows.bisect.descent import Origin
from harness.workflows.reduce.workflow import Reduction
from harness.workflows.triage.answer import ReleaseResult, Triage, TriageConclusion, TriageStep
from harness.workflows.triage.wrong_values import Operand

REPLY_FILE = "reply.md"
REDUCED_FILE = "reduced.py"
_ENDINGS = {"budget": " The budget ran out first.", "interrupt": " It was interrupted."}
_UNFINISHED = {"budget": "ran out of its budget", "interrupt": "was interrupted"}
_VERBS = {"reproduced": "reproduced", "passed": "passes", "failed": "fails in another way"}
# An address that Markdown can only make a link of.
_PLAIN_LINK = re.compile(r"https://[A-Za-z0-9.-]+(/[A-Za-z0-9._-]+)*")
# Marks text that is not ours: left as it is in a terminal, and made a code span in Markdown.
Quote = Callable[[str], str]


def reduction_line(reduction: Reduction) -> str:
    return (
        f"From {reduction.lines_before} lines to {reduction.lines_after} in "
        f"{count(reduction.trials, 'trial')}, keeping {reduction.signature.rstrip('.')}."
        f"{_ENDINGS.get(reduction.stopped_by, '')} {_note(reduction)}"
    ).rstrip()


def reduction_json(reduction: Reduction) -> dict[str, object]:
    fields = asdict(reduction) | {"note": _note(reduction), "guarded": reduction.is_guarded}
    del fields["keeps_own_check"], fields["not_good"]
    return fields


def _note(reduction: Reduction) -> str:
    if reduction.good:
        return f"It was held against jax {reduction.good}, as the original was."
    if reduction.keeps_own_check:
        return "The failure is the file's own check, so all that feeds it stays; --good frees that."
    tried = f" (tried: jax {join(reduction.not_good)})" if reduction.not_good else ""
    return (
        f"Nothing guarded the result but its message, as no release is known on which the original "
        f"passes{tried}. Check that it is still a bug, and not a mistake that is rightly refused."
    )


def step_lines(found: Triage, step: TriageStep, quote: Quote = str) -> Iterator[str]:
    """What one step found, or why it could not tell."""
    if step in (TriageStep.REPORTED, TriageStep.LATEST) and step not in found.doubts:
        showing = found.reported if step is TriageStep.REPORTED else found.latest
        label = (
            "With no version named" if step is TriageStep.REPORTED and found.is_undated else step
        )
        # A failure that made no case may still be the one that was reported.
        verb = "fails" if step is TriageStep.REPORTED and showing.status == Status.FAILED else ""
        yield f"{label}: {_result_text(showing, quote, verb)}"
    if step is TriageStep.LATEST and found.newest_that_runs:
        result = _result_text(found.newest_that_runs, quote)
        yield f"On the newest versions that its libraries are known to run on: {result}"
    if step is TriageStep.REPORTED and found.rate:
        yield rate_text(found.rate)
    if step is TriageStep.REPORTED and found.slowdown:
        yield quote(slowdown_text(found.slowdown))
    if step is TriageStep.REPORTED and found.values:
        yield f"Its check compared {' with '.join(_operand(each, quote) for each in found.values)}."
    if step is TriageStep.REPORTED and (
        quote is str or found.conclusion is not TriageConclusion.REPRODUCED
    ):
        yield from (quote(note) for note in _notes(found))
    if step is TriageStep.KNOWN and step not in found.doubts:
        cases = [_case(id, issue, quote) for id, issue in found.known.items()]
        yield f"{step}: " + (
            f"it fails like {join(cases)}." if cases else "none is known to have this failure."
        )
        if others := [_case(id, issue, quote) for id, issue in found.related.items()]:
            yield f"Also wrong on these versions, in a function that it calls: {join(others)}."
    if step is TriageStep.CHANGES:
        for origin in found.origins:
            yield origin_line(origin, quote)
            if origin.change.ratio:
                yield f"It then takes {quote(describe_ratio(origin.change.ratio))}"
        if found.tested and not found.origins and step not in found.doubts:
            yield f"No change was found on jax {join(found.tested, 30)}."
    if step is TriageStep.PINPOINTED and found.pinpointed:
        yield from map(quote, Answer(found.pinpointed, {}).short_lines())
    if step is TriageStep.REDUCED and found.reduction and quote is str:
        yield f"{step}: {reduction_line(found.reduction)}"
    elif step is TriageStep.REDUCED and found.reduction:
        if ending := _UNFINISHED.get(found.reduction.stopped_by):
            yield f"The reduction {ending}, so the program below may not be the smallest."
        if not found.reduction.is_guarded:
            yield _note(found.reduction)
    if step in found.doubts:
        yield f"{step}: cannot tell, since {quote(first_line(_doubt(found, step), 400))}"


def origin_line(origin: Origin, quote: Quote = str) -> str:
    change, states = origin.change, origin.timeline.searches[origin.change.scenario].states
    old, new = states[change.before], states[change.after]
    first, last = origin.versions
    between = f"between {origin.timeline.package} {first} and {last}"
    if old.is_alike(new):
        text = f"Changed {between}"
    elif new.status is Status.PASSED:
        text = f"Ended {between}"
    elif old.status is Status.PASSED:
        text = f"Began {between}"
    else:
        text = f"Changed {between}, from {quote(old.detail)} to {quote(new.detail)}"
    if origin.jaxlib:
        return f"{text}: in jaxlib or XLA, between {' and '.join(origin.jaxlib)}."
    if commit := origin.commit:
        links = "".join(f" {link}" for link in (commit.url, commit.pull_request) if link)
        return f"{text}, with {commit.hash[:10]} of {commit.date}: {quote(commit.subject)}{links}"
    if not origin.package:
        return f"{text}; {join(list(change.also_changed), 6)} moved too, and may be the cause."
    return f"{text}." + (
        f" No commit is named, since {quote(origin.doubt)}." if origin.doubt else ""
    )


def reply(found: Triage) -> str:
    """The whole triage as Markdown, to paste under the report."""
    lines = [
        line
        for step in TriageStep
        if _was_taken(found, step)
        for line in step_lines(found, step, _span)
    ]
    blocks = [
        f"**{found.conclusion.capitalize()}** on the CPU.",
        "\n".join(f"- {each}" for each in lines),
    ]
    if found.steps_left:
        left = join([step.lower() for step in found.steps_left])
        blocks.insert(
            1, f"**This reply is partial.** The triage stopped before these steps ended: {left}."
        )
    for origin in found.origins:
        if printed := "\n".join(_both_outputs(origin)):
            blocks.append(_fenced(printed + "\n", "text"))
    script = found.reduction or found.draft
    if script and found.conclusion is TriageConclusion.REPRODUCED:
        name = script.path.name if isinstance(script, Case) else REDUCED_FILE
        python = major_minor(found.reported.packages.get("python", ""))
        commands = [["uv", "run", *(["--python", python] if python else []), name]]
        commands += [["jaxbugs", "bisect", name, *found.flags]]
        blocks += [
            f"Saved as {code(name)}, this shows it:",
            _fenced(script.source, "python"),
            "To repeat it: " + ", or ".join(code(shlex.join(each), 400) for each in commands) + ".",
        ]
    return scrub("\n\n".join(filter(None, blocks))) + "\n"


def triage_json(found: Triage) -> dict[str, object]:
    return {
        "conclusion": found.conclusion,
        "reported": asdict(found.reported),
        "latest": asdict(found.latest),
        "newest_that_runs": found.newest_that_runs and asdict(found.newest_that_runs),
        "removed": [
            fate_as_json(note.removal.fate, [])
            for note in found.notes
            if isinstance(note, Refusal) and note.removal
        ],
        "known": list(found.known),
        "related": list(found.related),
        "changes": list(map(origin_json, found.origins)),
        "pinpoint": found.pinpointed and Answer(found.pinpointed, {}).as_json(),
        "reduced": found.reduction and found.reduction.source,
        "values": list(map(asdict, found.values)),
        "runs": found.rate and asdict(found.rate),
        "slowdown": found.slowdown and _slowdown_json(found.slowdown),
        "partial": [step.name.lower() for step in found.steps_left],
        "reduction_stopped_by": found.reduction.stopped_by if found.reduction else "",
        "reply": reply(found),
        "notes": list(_notes(found)),
        "cannot_tell": {step.name.lower(): _doubt(found, step) for step in found.doubts},
    }


def origin_json(origin: Origin) -> dict[str, object]:
    return bisect.change_json(origin.timeline, origin.change) | {
        "package": origin.package or None,
        "commit": origin.commit and origin.commit.hash,
        "commit_details": origin.commit and asdict(origin.commit),
    }


def _slowdown_json(slowdown: Slowdown) -> dict[str, object]:
    return {
        "seconds": slowdown.ratio.after.median,
        "other_version": slowdown.other,
        "other_seconds": slowdown.ratio.before.median,
        "shown": slowdown.is_shown,
    }


def _notes(found: Triage) -> Iterator[str]:
    for note in found.notes:
        if isinstance(note, Refusal):
            yield f"No case was made: {refusal_text(note)}."
        else:
            yield note_text(note)


def _was_taken(found: Triage, step: TriageStep) -> bool:
    if step in found.steps_left:
        # A bisection may have found some changes by then.
        return step is TriageStep.CHANGES and bool(found.origins)
    if step in (TriageStep.LATEST, TriageStep.KNOWN):
        return found.latest.status != "untested" or step in found.doubts
    return step is not TriageStep.REPORTED or not found.flags or found.slowdown is not None


def _case(id: str, issue: str, quote: Quote) -> str:
    if not issue:
        return quote(id)
    return f"{quote(id)} ({issue if _PLAIN_LINK.fullmatch(issue) else quote(issue)})"


def _span(text: str) -> str:
    return code(text, 400)


def _result_text(showing: ReleaseResult, quote: Quote, verb: str = "") -> str:
    others = ", ".join(f"{name} {version}" for name, version in showing.packages.items())
    place = f" on jax {showing.version}" if showing.version else ""
    verb = verb or _VERBS.get(showing.status, showing.status)
    text = f"{verb}{place}{f' ({others})' if others else ''}"
    return f"{text}: {quote(first_line(showing.detail))}" if showing.detail else f"{text}."


def _doubt(found: Triage, step: TriageStep) -> str:
    doubt = found.doubts[step]
    if isinstance(doubt, str):
        return doubt
    return "; ".join(map(bisect.doubt_text, doubt)) or "its runs were too few or unsteady"


def _operand(operand: Operand, quote: Quote) -> str:
    kind = (
        operand.dtype if operand.shape in ("", "()") else f"{operand.dtype}, shape {operand.shape}"
    )
    value = " ".join(operand.value.split())
    is_literal = operand.code == value
    return quote(f"{value} ({kind})" if is_literal else f"{operand.code} = {value} ({kind})")


def _both_outputs(origin: Origin) -> Iterator[str]:
    states = origin.timeline.searches[origin.change.scenario].states
    names = (f"{origin.timeline.package} {version}" for version in origin.versions)
    sides = (states[origin.change.before], states[origin.change.after])
    return side_by_side(list(zip(names, sides, strict=True)))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}{fence}"
