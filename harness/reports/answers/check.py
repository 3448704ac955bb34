"""A check's answer for the terminal, for a pull request, and as JSON."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict

from harness.reports.answers import gate
from harness.reports.console import Heading, Part, Rows, one_line
from harness.reports.output_diff import (
    amounts_json,
    describe_ratio,
    obstacle_text,
    printed_json,
    scope_json,
    scope_lines,
    side_by_side,
)
from harness.reports.wording import code, count, describe_moves, look_of
from harness.verdict.behaviour import Behaviour
from harness.verdict.printed import Gap
from harness.verdict.status import Status
from harness.workflows.check.comparison import Comparison
from harness.workflows.check.conclusion import Pair, Shift, Why
from harness.workflows.check.repeats import Counts
from harness.workflows.check.workflow import Check


def as_json(check: Check) -> dict[str, object]:
    def state(side: Behaviour) -> dict[str, object]:
        return {"status": side.status, "signature": side.signature_text, "detail": side.detail}

    return {
        "verdict": check.reason.verdict,
        "reason": reason_text(check),
        "runs": [
            {
                "case": c.case,
                "scenario": c.scenario,
                "before": asdict(c.before),
                "after": asdict(c.after),
            }
            for c in check.counts
        ],
        "compared": [
            {
                "case": each.case,
                "scenario": each.scenario,
                "changed": each.has_changed,
                "before": printed_json(each.before, each.after),
                "after": printed_json(each.after, each.before),
                "time": None,
                **amounts_json(each.ratio),
                "cannot_tell": each.obstacle and obstacle_text(each.obstacle),
                "scope": scope_json(each.scope),
            }
            for each in check.measured
        ],
        "base": {"ref": check.base, "commits": check.base_commits} if check.base else None,
        "untested": [each.before.job.case.id for each in check.untested],
        **gate.gate_json(check.gate),
        "sources": check.sources,
        "cases": [
            {
                "case": each.before.job.case.id,
                "column": each.before.job.column.name,
                "jax": each.before.where.packages.get("jax"),
                "targeted": each.targeted,
                "reading": " ".join(each.before.job.case.reading),
                "moved": each.after.moved_since(each.before),
                "scenarios": [
                    {
                        "scenario": pair.scenario,
                        "role": pair.role,
                        "before": state(pair.before),
                        "after": state(pair.after),
                        "effect": pair.effect or None,
                    }
                    for pair in each.pairs
                ],
            }
            for each in check.comparisons
        ],
    }


def as_text(check: Check) -> Iterator[Part]:
    """A table for each case that the change is meant for or has touched, and the verdict last."""
    for number, line in enumerate(gate.fall_back_lines(check.gate, len(check.comparisons))):
        yield f"  {line}" if number else Heading(line)
    for each in check.shown:
        yield Heading(f"{each.before.job.case.id} on {_where(each)}")
        if reading := each.before.job.case.reading:
            yield " ".join(reading)
        yield f"Moved: {_moves(each)}"
        cells = [
            (p.scenario, p.role, p.before.status, p.after.status, p.effect) for p in each.pairs
        ]
        yield Rows(("scenario", "role", "before", "after", ""), cells)
        yield from (
            f"{p.scenario}, after: {p.after.detail}" for p in each.pairs if _needs_a_reason(p)
        )
    yield from _measures(check)
    yield from (f"{counts.scenario} {_runs(counts)}" for counts in check.counts)
    effects = [pair for pair in check.side_effects if pair not in check.gate.lost]
    yield from (f"{_lead(check, p)}: {p.case} {p.scenario}" for p in effects)
    yield from gate.gate_lines(check.gate)
    yield from filter(None, (*_untested(check), _baseline(check), _watched(check)))
    yield Heading(f"{check.reason.verdict}: {reason_text(check)}.")


def as_markdown(check: Check) -> Iterator[str]:
    def cell(text: str) -> str:
        return code(text).replace("|", "\\|")

    yield f"### jaxbugs check: {check.reason.verdict}\n"
    if lines := list(gate.fall_back_lines(check.gate, len(check.comparisons), _long_code)):
        yield f"**{lines[0]}**\n"
        yield from (f"- {line}" for line in lines[1:])
        yield ""
    yield f"With {', '.join(map(code, check.sources))}:"
    yield code(reason_text(check), 600)
    yield f"\n{_baseline(check, code)}"
    for each in check.shown:
        yield f"\n{code(each.before.job.case.id)} on {code(_where(each))}."
        yield f"Moved: {code(_moves(each), 2000)}\n"
        yield "| scenario | role | before | after | effect |\n| --- | --- | --- | --- | --- |"
        for p in each.pairs:
            after = (
                f"{p.after.status} {cell(p.after.detail)}" if _needs_a_reason(p) else p.after.status
            )
            effect: str = p.effect
            if p in check.side_effects:
                effect = f"**{effect}**" if check.is_gate else f"**{effect} by accident**"
            yield f"| {cell(p.scenario)} | {p.role} | {p.before.status} | {after} | {effect} |"
    if lines := list(_measures(check)):
        # Indented, it is code whatever it holds.
        yield "\n" + "\n".join(f"    {one_line(line)}" for line in lines)
    for counts in check.counts:
        yield f"\n{code(counts.scenario)} {_runs(counts)}"
    for line in (*gate.gate_lines(check.gate), *_untested(check)):
        yield f"\n{code(line, 400)}"
    if watched := _watched(check):
        yield f"\n{watched}"


def _long_code(text: str) -> str:
    return code(text, 400)


def _lead(check: Check, pair: Pair) -> str:
    if not check.is_gate:
        return f"By accident, {pair.effect}"
    return (
        "Fixed by the way, in one run" if pair.effect is Shift.FIXED else pair.effect.capitalize()
    )


def _baseline(check: Check, quote: Callable[[str], str] = str) -> str:
    if check.base:
        commits = ", ".join(commit[:10] for commit in check.base_commits)
        return f"Baseline: {quote(check.base)} of the checkout, commit {commits}."
    said = "Baseline: the release of each column."
    if any(map(os.path.isdir, check.sources)):
        said += " All that the checkout has gained since counts as the change; see --base."
    return said


def _untested(check: Check) -> Iterator[str]:
    lost = {pair.case for pair in check.gate.lost}
    for each in (each for each in check.untested if each.pairs[0].case not in lost):
        first = each.pairs[0]
        state = first.before if first.after.status.ran else first.after
        yield f"Not tested, for want of a pass to lose: {first.case}: {_says(first, state)}"


def _measures(check: Check) -> Iterator[str]:
    for each in check.measured:
        sides = [(f"Before, {each.scenario}", each.before), (f"After, {each.scenario}", each.after)]
        yield from side_by_side(sides)
        if each.ratio:
            yield f"After the change, {each.scenario} took {describe_ratio(each.ratio)}"
        yield from scope_lines(each.scope)


def _runs(counts: Counts) -> str:
    return f"failed in {counts.before} runs before, and in {counts.after} after."


def _needs_a_reason(pair: Pair) -> bool:
    return bool(pair.effect) and pair.after.status not in (Status.PASSED, Status.REPRODUCED)


def _where(comparison: Comparison) -> str:
    where, column = comparison.before.where, comparison.before.job.column.name
    jax = where.packages.get("jax")
    name = column if jax is None else f"jax {jax}" + (f" ({column})" if column != jax else "")
    return f"{name}, Python {where.python}" if where.python else name


def _moves(comparison: Comparison) -> str:
    if not (comparison.before.environment and comparison.after.environment):
        return "unknown, since an environment was not built"
    return describe_moves(comparison.after.moved_since(comparison.before)) or "no version number"


def _watched(check: Check) -> str:
    told = {each.before.job.case.id for each in (*check.shown, *check.untested)}
    told |= {pair.case for pair in (*check.gate.lost, *(each.pair for each in check.gate.breaks))}
    unchanged = sum(each.before.job.case.id not in told for each in check.comparisons)
    return f"Other cases that use it and did not change: {unchanged}." if unchanged else ""


def reason_text(check: Check) -> str:
    """The ground of a check's verdict, as a sentence without its full stop."""
    return f"in a second run, {_ground(check)}" if check.reason.in_second_run else _ground(check)


def _ground(check: Check) -> str:
    reason, pairs = check.reason, check.reason.pairs
    name = before = after = ""
    if pairs:
        name, before, after = (
            pairs[0].scenario,
            *(_says(pairs[0], s) for s in (pairs[0].before, pairs[0].after)),
        )
    cases = list(dict.fromkeys(pair.case for pair in pairs))
    match reason.why:
        case Why.FIXED:
            names = ", ".join(dict.fromkeys(pair.scenario for pair in pairs))
            return f"{names} reproduced before and passed after, and no control got worse"
        case Why.NO_BUG_SCENARIO:
            return "there is no bug scenario to fix"
        case Why.NOT_REPRODUCED:
            return f"no bug scenario reproduced before the change: {before}"
        case Why.STILL_REPRODUCES:
            return f"{name} still reproduces"
        case Why.BREAKS_A_GUARD:
            return f"the change breaks {cases[0]}: {after}"
        case Why.ERROR_BEFORE:
            return f"before the change, {before}"
        case Why.DOES_NOT_PASS:
            return f"after the change, {after}"
        case Why.SAME_ENVIRONMENT:
            return "the change left the environment as it was"
        case Why.TOO_RARE:
            return (
                f"{name} reproduced in only {check.counts[-1].before} runs before the change, too "
                "few to tell a fix from luck; make it steadier, or give it a `repeat`"
            )
        case Why.SOMETIMES_REPRODUCES:
            return f"{name} still reproduces, though not in every run"
        case Why.FAILS_LATER:
            return f"in a later run, {name} gave {pairs[0].after.detail}"
        case Why.NO_REGRESSION:
            ran = [each.after for each in check.comparisons if each.after.job.case.id in cases]
            return (
                f"{count(len(pairs), 'scenario')} passed before the change, in {len(cases)} of "
                f"{count(len(check.comparisons), 'case')}, and each passed in one run after it, "
                f"on {gate.releases(ran)}"
            )
        case Why.REGRESSED:
            return gate.regressed_text(reason.breaks)
        case Why.CANNOT_BUILD:
            return f"the change cannot be built: {reason.about[0]}"
        case Why.NO_CASE:
            return f"no case uses {' or '.join(reason.about)}"
        case Why.SAME_COMMIT:
            return (
                f"{check.base} is the commit that is checked out, and nothing uncommitted changes "
                "the package, so both sides are the same; give --base the commit before the "
                "change, like HEAD~1"
            )
        case Why.UNSTEADY:
            return gate.unsteady_text(reason.breaks[0])
        case Why.LOST:
            return gate.lost_text(pairs)
        case Why.NOTHING_PASSED:
            return f"nothing passed before the change{f': {before}' if pairs else ''}"
        case Why.STOPS_PASSING:
            return f"after the change, {name} gave {pairs[0].after.detail}"
        case Why.OTHER_OUTPUT:
            return (
                f"the output of {', '.join(reason.about)} changed, but only you know which side "
                "is right; say so with --expect TEXT"
            )
        case Why.SAME_OUTPUT:
            return f"the output has the same values after the change{_left_out(check)}"
        case Why.FASTER | Why.NOT_FASTER if reason.is_of_memory:
            takes = "takes" if reason.why is Why.FASTER else "does not take"
            return f"it {takes} {reason.factor:g} times less memory after the change"
        case Why.FASTER:
            return f"it is at least {reason.factor:g} times faster after the change"
        case Why.NOT_FASTER:
            return f"it is not {reason.factor:g} times faster after the change"
        case Why.CANNOT_TELL:
            return f"cannot tell of {reason.about[0]}, since {obstacle_text(reason.obstacle)}"


def _left_out(check: Check) -> str:
    scopes = filter(None, (each.scope for each in check.measured))
    gaps = {gap.why for each in scopes for gap in each.uncompared} - {Gap.SPELLING}
    return f", as far as it was compared (left out: {', '.join(sorted(gaps))})" if gaps else ""


def _says(pair: Pair, side: Behaviour) -> str:
    detail = f" ({side.detail})" if side.detail else ""
    return f"{pair.scenario} {look_of(side.status).past or side.status}{detail}"
