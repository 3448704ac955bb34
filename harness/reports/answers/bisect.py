"""A finished bisection as a timeline, or as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from statistics import median

from harness.corpus.case import Rule
from harness.corpus.conditions import VersionClause
from harness.reports.output_diff import (
    amounts_json,
    describe_ratio,
    obstacle_text,
    pace_text,
    printed_json,
    scope_json,
    scope_lines,
    side_by_side,
)
from harness.reports.wording import describe_moves, first_line
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.verdict.timing import Clock, Timing
from harness.workflows.bisect.bisection import Doubt, Transition
from harness.workflows.bisect.workflow import Timeline


def change_json(timeline: Timeline, change: Transition) -> dict[str, object]:
    labels, search = timeline.labels, timeline.searches[change.scenario]

    def side(point: int) -> dict[str, object]:
        state, other = search.states[point], search.states[change.before + change.after - point]
        said = {"version": labels[point], "status": state.status, "signature": state.signature_text}
        return said | asdict(search.tallies[point]) | printed_json(state, other)

    is_blamed = change.commit and change.cause == "this" and change.after == change.before + 1
    return {
        "scenario": change.scenario,
        "before": side(change.before),
        "after": side(change.after),
        "untested": labels[change.before + 1 : change.after],
        "also_changed": change.also_changed,
        "cause": change.cause,
        **amounts_json(change.ratio),
        **({"commit_details": asdict(change.commit)} if change.commit and is_blamed else {}),
        **({"jaxlib": change.jaxlib} if change.jaxlib else {}),
    }


def as_json(timeline: Timeline) -> dict[str, object]:
    labels = timeline.labels
    return {
        "package": timeline.package,
        "changes": [change_json(timeline, change) for change in timeline.changes],
        "cannot_tell": list(map(doubt_text, timeline.doubts)),
        "scope": {name: scope_json(timeline.scope(name)) for name in timeline.searches},
        "tested": [labels[point] for point in timeline.tested],
        "untested": [labels[point] for point in _untested(timeline)],
        "unstable": [name for name, search in timeline.searches.items() if search.is_unsteady],
        "known_failures": {
            name: list(map(_as_table, rules)) for name, rules in timeline.rules.items()
        },
    }


def timeline_lines(timeline: Timeline) -> Iterator[str]:
    for name, search in timeline.searches.items():
        yield f"{name}, by {timeline.package}:"
        words = {
            p: "unstable" if p in search.flaky else _words(s) for p, s in search.states.items()
        }
        for text, points in groupby(sorted(words), words.__getitem__):
            yield f"  {', '.join(_short(timeline.labels[point]) for point in points)}: {text}"
        changes = [change for change in timeline.changes if change.scenario == name]
        for change in changes:
            yield from _describe(timeline, change)
        if search.is_unsteady:
            yield "  Two runs of one environment disagreed; give the scenario a `repeat`."
        doubts = [doubt for doubt in timeline.doubts if doubt.scenario == name]
        yield from (f"  Cannot tell: {doubt_text(doubt)}." for doubt in doubts)
        if not changes and not search.gave_up and not doubts:
            yield "  No change among these." if search.evidence else "  Nothing could be tested."
        yield from (f"  {line}" for line in scope_lines(timeline.scope(name)))
        if search.evidence and not search.is_unsteady and (rules := timeline.rules.get(name)):
            yield from ("  known_failures = [", *(f"    {rule}," for rule in rules), "  ]")
        yield ""
    untested = _untested(timeline)
    yield f"Tested {len(timeline.tested)} of {len(timeline.labels)}." + (
        f" Not tested: {_ranges(timeline.labels, untested)}." if untested else ""
    )


def doubt_text(doubt: Doubt) -> str:
    """Where --compare could not tell, and why."""
    first, last = _short(doubt.first), _short(doubt.last)
    span = f"between {first} and {last}" if doubt.is_one_step else f"from {first} to {last}"
    return f"{doubt.scenario} {span}: {obstacle_text(doubt.obstacle)}"


def _as_table(rule: Rule) -> dict[str, object]:
    """The JSON gives each bound a clause of its own: `jax>=0.5 and jax<0.6`."""
    bounds = []
    for clause in rule.when.clauses:
        if isinstance(clause, VersionClause):
            bounds += [clause.name + comparison for comparison in clause.comparisons]
        else:
            bounds.append(str(clause))
    return rule.as_table() | ({"when": " and ".join(bounds)} if bounds else {})


def _describe(timeline: Timeline, change: Transition) -> Iterator[str]:
    states = timeline.searches[change.scenario].states
    before, after = timeline.labels[change.before], timeline.labels[change.after]
    old, new = states[change.before], states[change.after]
    kind = {old.status: "Regressed", new.status: "Fixed"}.get(Status.PASSED, "Changed")
    tallies = timeline.searches[change.scenario].tallies
    runs = f"{tallies[change.before]} runs failed before, and {tallies[change.after]} after"
    if old.is_alike(new):
        kind = pace_text(change.ratio).capitalize() if change.ratio else "The output changed"
        runs = f"each side ran {min(tallies[change.before].runs, tallies[change.after].runs)} times"
    span = f"between {_short(before)} and {_short(after)}"
    yield (
        f"  {kind} {span}: {describe_ratio(change.ratio)}"
        if change.ratio
        else f"  {kind} {span}; {runs}."
    )
    yield from (
        f"    {line}" for line in side_by_side([(_short(before), old), (_short(after), new)])
    )
    if between := list(range(change.before + 1, change.after)):
        yield f"    Not tested between them: {_ranges(timeline.labels, between)}."
    elif change.commit and change.cause != "others":
        yield f"    {after} {change.commit.subject}"
        yield f"    {change.commit.date} {change.commit.url} {change.commit.pull_request}".rstrip()
    if change.jaxlib:
        yield f"    It is in jaxlib or XLA, between {' and '.join(change.jaxlib)}."
    elif change.also_changed:
        yield f"    Also moved: {describe_moves(change.also_changed)}."
        yield {
            "this": f"    The newer {timeline.package} alone makes the change.",
            "others": f"    The newer {timeline.package} alone does not make the change: "
            "bisect what moved with --package, or fix Python with --python.",
            "unknown": "    Any of these may be the cause.",
        }[change.cause]


def _words(state: Behaviour) -> str:
    if isinstance(state.measure, Timing) and state.measure.clock is Clock.MEMORY:
        return f"{state.status} ({state.measure.median:,.0f} MB)"
    if isinstance(state.measure, Timing):
        return f"{state.status} ({median(state.measure.samples):.2g})"
    reason = state.signature_text if state.is_evidence else ""
    if not state.status.ran:
        reason = " ".join(state.detail.splitlines())
    return f"{state.status} ({first_line(reason, 150)})" if reason else str(state.status)


def _untested(timeline: Timeline) -> list[int]:
    return sorted(set(range(len(timeline.labels))) - set(timeline.tested))


def _ranges(labels: Sequence[str], points: Sequence[int]) -> str:
    runs = [[p for _, p in run] for _, run in groupby(enumerate(points), lambda e: e[1] - e[0])]
    ends = (dict.fromkeys(_short(labels[point]) for point in (run[0], run[-1])) for run in runs)
    return ", ".join("..".join(pair) for pair in ends)


def _short(label: str) -> str:
    return label[:10] if len(label) >= 40 else label
