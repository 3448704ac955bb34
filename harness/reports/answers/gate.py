"""The sentences and JSON fields that only the gate's answer has."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from harness.execution.findings import Finding
from harness.plan.jobs import Job
from harness.reports.wording import count, first_line, join, look_of
from harness.verdict.outcome import Outcome
from harness.verdict.status import Status
from harness.workflows.check.baselines import FallBack, has_a_pass
from harness.workflows.check.conclusion import Break, Pair
from harness.workflows.check.gate import GateFacts

MAX_FALL_BACKS = 6
MAX_PLACES = 3
# Marks up text that a case or a package wrote.
Quote = Callable[[str], str]


def gate_json(facts: GateFacts) -> dict[str, object]:
    return {
        "fell_back": [
            {
                "column": each.left.job.column.name,
                "jax": _jax(each.left.job),
                "cases": each.cases,
                "why": "refused" if each.left.refusal else "nothing passed",
                "detail": each.left.detail,
                "passes_with_change": each.with_change and has_a_pass(each.with_change),
            }
            for each in facts.fall_backs
        ],
        "breaks": [
            {
                "case": each.pair.case,
                "scenario": each.pair.scenario,
                "failures": each.sighting.tally.failures,
                "runs": each.sighting.tally.runs,
                "detail": each.sighting.detail,
                "confirmed": each.is_confirmed,
                "seen_earlier": each.was_known,
            }
            for each in facts.breaks
        ],
        "lost": [
            {"case": p.case, "scenario": p.scenario, "why": _loss(p), "detail": p.after.detail}
            for p in facts.lost
        ],
        "edited": facts.edited,
    }


def fall_back_lines(facts: GateFacts, cases: int, quote: Quote = str) -> Iterator[str]:
    """That cases ran on an older JAX, and then a line for each reason."""
    if not facts.fall_backs:
        return
    yield (
        f"Fell back to {quote(releases(facts.on_older))} for {len(facts.on_older)} of "
        f"{count(cases, 'case')}, so for those the verdict says nothing of a newer JAX."
    )
    for each in facts.fall_backs[:MAX_FALL_BACKS]:
        who = quote(each.cases[0]) if len(each.cases) == 1 else count(len(each.cases), "case")
        yield f"On {quote(_release(each.left.job))}, for {who}, {_why(each, quote)}."
    if more := facts.fall_backs[MAX_FALL_BACKS:]:
        yield f"--json has {count(len(more), 'more reason')}."


def _why(fall_back: FallBack, quote: Quote) -> str:
    failure, detail = fall_back.left.failure, quote(first_line(fall_back.left.detail, 400))
    if failure is None:
        return f"the change cannot be installed: {detail}"
    if not failure.ran:
        return f"nothing could run before the change: {detail}"
    what = "loading failed" if failure.phase == "loading" else "nothing passed"
    said = f"{what} before the change: {detail}"
    if places := _places(failure):
        said += f", at {quote(' > '.join(places))}"
    if (after := fall_back.with_change) is None:
        return said
    case, outcome = quote(after.job.case.id), next(iter(after.outcomes.values()))
    if has_a_pass(after):
        return f"{said}. With the change, {case} has a pass there"
    if outcome.detail == failure.detail:
        return f"{said}. With the change, {case} fails there in the same way"
    return f"{said}. With the change, {case} gives {quote(first_line(outcome.detail, 400))}"


def _places(failure: Outcome) -> list[str]:
    """Where a failure arose: the last line of each package on the way, outermost first."""
    frames = [f for f in failure.traceback if "/" in f.file and not f.file.startswith(("/", "<"))]
    by_package = groupby(frames, lambda frame: frame.file.partition("/")[0])
    last = [list(group)[-1] for _, group in by_package]
    return [f"{frame.file}:{frame.line}" for frame in last[-MAX_PLACES:]]


def releases(findings: Sequence[Finding]) -> str:
    """The JAX releases or the columns of some runs."""
    return join(list(dict.fromkeys(_release(finding.job) for finding in findings)))


def gate_lines(facts: GateFacts) -> Iterator[str]:
    """What the tables of this gate's runs do not show."""
    for each in (each for each in facts.breaks if each.was_known):
        yield f"Seen by an earlier gate of the same code: {each.pair.case} {break_text(each)}"
    by_fate: dict[tuple[str, str], list[str]] = {}
    for pair in facts.lost:
        by_fate.setdefault((pair.case, _fate(pair)), []).append(pair.scenario)
    for (case, fate), names in by_fate.items():
        yield f"Lost: {case} ({join(names, 4)}) {fate}."
    if facts.edited:
        yield f"Edited since the base, and run as they are now: {join(facts.edited)}."


def break_text(seen: Break) -> str:
    return f"{seen.pair.scenario} failed in {seen.sighting.tally} runs ({seen.sighting.detail})"


def regressed_text(breaks: Sequence[Break]) -> str:
    cases, first = ", ".join(dict.fromkeys(each.pair.case for each in breaks)), breaks[0]
    if first.was_known and first.sighting.tally.is_mixed:
        return f"{cases} passed before; now, counting earlier gates, {break_text(first)}"
    status = look_of(first.sighting.status).past or first.sighting.status
    return (
        f"{cases} passed before; now, twice, {first.pair.scenario} {status} "
        f"({first.sighting.detail})"
    )


def unsteady_text(seen: Break) -> str:
    name, tally = f"{seen.pair.case} {seen.pair.scenario}", seen.sighting.tally
    if seen.base_failed:
        said = f"{name} failed after the change, but also in one of two runs before it"
    elif seen.was_known or tally.runs != 2:
        said = f"{name} passed before the change, and has failed in {tally} runs of this code"
    elif tally.is_mixed:
        said = f"{name} passed before the change, and only once in two runs after it"
    else:
        said = f"{name} failed twice after the change, but could not be run again before it"
    return f"{said} ({seen.sighting.detail}); if it is flaky, give it a `repeat`"


def lost_text(lost: Sequence[Pair]) -> str:
    first, cases = lost[0], list(dict.fromkeys(pair.case for pair in lost))
    others = f"; also lost: {join(cases[1:], 4)}" if cases[1:] else ""
    return f"{first.case} {first.scenario} {_fate(first)}{others}"


def _loss(pair: Pair) -> str:
    if pair.after.status is Status.UNTESTED:
        return "gone"
    return "fails" if pair.after.status.ran else "not run"


def _fate(pair: Pair) -> str:
    before, after = "passed before the change", pair.after
    if pair.before.status is Status.ERROR:
        before = f"could not be tried before the change ({pair.before.detail})"
    if after.status is Status.UNTESTED:
        return f"{before}, and is no longer among the cases that run: deleted, renamed or moved"
    if after.status.ran:
        return f"{before}, in its former text or on a newer JAX, and now fails ({after.detail})"
    return f"{before}, and did not run after it ({after.detail})"


def _jax(job: Job) -> str | None:
    return job.request.jax or None if job.request else None


def _release(job: Job) -> str:
    jax, column = _jax(job), job.column.name
    if jax is None:
        return column
    return f"jax {jax}" if jax == column else f"jax {jax} ({column})"
