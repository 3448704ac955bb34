"""A check's answer for the terminal, for a pull request, and as JSON."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from harness.basics.scrubbing import scrub
from harness.reports.console import printable
from harness.reports.output_diff import describe_ratio, printed_json, ratio_json, side_by_side
from harness.reports.wording import code, describe_moves
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.check.comparison import Comparison
from harness.workflows.check.conclusion import Pair, says
from harness.workflows.check.repeats import Counts
from harness.workflows.check.workflow import Check


def as_json(check: Check) -> dict[str, object]:
    def state(side: Behaviour) -> dict[str, object]:
        signature = side.signature_text and scrub(side.signature_text)
        return {"status": side.status, "signature": signature, "detail": scrub(side.detail)}

    return {
        "verdict": check.answer,
        "reason": scrub(check.reason),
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
                "time": each.ratio and ratio_json(each.ratio),
            }
            for each in check.measured
        ],
        "base": {"ref": check.base, "commits": check.base_commits} if check.base else None,
        "untested": [each.before.job.case.id for each in check.untested],
        "sources": list(map(scrub, check.sources)),
        "cases": [
            {
                "case": each.before.job.case.id,
                "column": each.before.job.column.name,
                "jax": each.before.facts.packages.get("jax"),
                "targeted": each.targeted,
                "reading": scrub(" ".join(each.before.job.case.reading)),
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


def print_check(check: Check) -> None:
    console = Console(width=200, highlight=False)

    def say(line: str, style: str = "") -> None:
        console.print(Text(printable(scrub(line)), style), soft_wrap=True)

    for each in check.shown:
        say(f"{each.before.job.case.id} on {_where(each)}", "bold")
        if reading := each.before.job.case.reading:
            say(" ".join(reading))
        say(f"Moved: {_moves(each)}")
        table = Table("scenario", "role", "before", "after", "", box=box.SIMPLE_HEAD)
        for p in each.pairs:
            cells = (p.scenario, p.role, p.before.status, p.after.status, p.effect)
            table.add_row(*map(Text, cells))
        console.print(table)
        for pair in filter(_needs_a_reason, each.pairs):
            say(f"{pair.scenario}, after: {pair.after.detail}")
    for line in _measures(check):
        say(line)
    for counts in check.counts:
        say(f"{counts.scenario} {_runs(counts)}")
    for pair in check.side_effects:
        say(f"{_lead(check, pair)}: {pair.case} {pair.scenario}")
    for line in (*_untested(check), _baseline(check)):
        say(line)
    if watched := _watched(check):
        say(watched)
    say(f"{check.answer}: {check.reason}.", "bold")


def as_markdown(check: Check) -> Iterator[str]:
    def cell(text: str) -> str:
        return code(scrub(text)).replace("|", "\\|")

    yield f"### jaxbugs check: {check.answer}\n"
    yield f"With {', '.join(code(scrub(source)) for source in check.sources)}:"
    yield code(scrub(check.reason), 600)
    yield f"\n{_baseline(check, code)}"
    for each in check.shown:
        yield f"\n{code(each.before.job.case.id)} on {code(_where(each))}."
        yield f"Moved: {code(_moves(each), 2000)}\n"
        yield "| scenario | role | before | after | effect |\n| --- | --- | --- | --- | --- |"
        for p in each.pairs:
            after = (
                f"{p.after.status} {cell(p.after.detail)}" if _needs_a_reason(p) else p.after.status
            )
            effect = p.effect
            if p in check.side_effects:
                effect = f"**{effect}**" if check.is_gate else f"**{effect} by accident**"
            yield f"| {cell(p.scenario)} | {p.role} | {p.before.status} | {after} | {effect} |"
    if lines := list(_measures(check)):
        # Indented, it is code whatever it holds.
        yield "\n" + "\n".join(f"    {printable(line)}" for line in lines)
    for counts in check.counts:
        yield f"\n{code(counts.scenario)} {_runs(counts)}"
    for line in _untested(check):
        yield f"\n{code(scrub(line), 400)}"
    if watched := _watched(check):
        yield f"\n{watched}"


def _lead(check: Check, pair: Pair) -> str:
    if not check.is_gate:
        return f"By accident, {pair.effect}"
    return "Fixed by the way, in one run" if pair.effect == "fixed" else pair.effect.capitalize()


def _baseline(check: Check, quote: Callable[[str], str] = str) -> str:
    if check.base:
        commits = ", ".join(commit[:10] for commit in check.base_commits)
        return f"Baseline: {quote(check.base)} of the checkout, commit {commits}."
    said = "Baseline: the release of each column."
    if any(map(os.path.isdir, check.sources)):
        said += " All that the checkout has gained since counts as the change; see --base."
    return said


def _untested(check: Check) -> Iterator[str]:
    for each in check.untested:
        first = each.pairs[0]
        state = first.before if first.after.status.ran else first.after
        yield f"Not tested, for want of a pass to lose: {first.case}: {says(first, state)}"


def _measures(check: Check) -> Iterator[str]:
    for each in check.measured:
        sides = [(f"Before, {each.scenario}", each.before), (f"After, {each.scenario}", each.after)]
        yield from side_by_side(sides)
        if each.ratio:
            yield f"After the change, {each.scenario} took {describe_ratio(each.ratio)}"


def _runs(counts: Counts) -> str:
    return f"failed in {counts.before} runs before, and in {counts.after} after."


def _needs_a_reason(pair: Pair) -> bool:
    return bool(pair.effect) and pair.after.status not in (Status.PASSED, Status.REPRODUCED)


def _where(comparison: Comparison) -> str:
    facts, column = comparison.before.facts, comparison.before.job.column.name
    jax = facts.packages.get("jax")
    name = column if jax is None else f"jax {jax}" + (f" ({column})" if column != jax else "")
    return f"{name}, Python {facts.python}" if facts.python else name


def _moves(comparison: Comparison) -> str:
    if not (comparison.before.environment and comparison.after.environment):
        return "unknown, since an environment was not built"
    return describe_moves(comparison.after.moved_since(comparison.before)) or "no version number"


def _watched(check: Check) -> str:
    unchanged = sum(each not in (*check.shown, *check.untested) for each in check.comparisons)
    return f"Other cases that use it and did not change: {unchanged}." if unchanged else ""
