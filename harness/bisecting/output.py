"""A finished bisection as a timeline, or as JSON."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.bisecting.bisection import Bisection, Change
from harness.bisecting.commits import CommitLine
from harness.reports.terminal import describe_moves
from harness.results.scrubbing import scrub
from harness.verdict.states import State
from harness.verdict.status import Status


def as_json(bisection: Bisection) -> dict[str, object]:
    labels = bisection.line.labels

    def side(change: Change, point: int) -> dict[str, object]:
        state = bisection.searches[change.scenario].states[point]
        signature = state.signature_text and scrub(state.signature_text)
        return {"version": labels[point], "status": state.status, "signature": signature}

    return {
        "package": bisection.line.package,
        "changes": [
            {
                "scenario": change.scenario,
                "before": side(change, change.before),
                "after": side(change, change.after),
                "untested": labels[change.before + 1 : change.after],
                "also_changed": change.also_changed,
                "cause": change.cause,
            }
            for change in bisection.changes
        ],
        "tested": [labels[point] for point in bisection.tested],
        "untested": [labels[point] for point in _untested(bisection)],
        "unstable": [name for name, search in bisection.searches.items() if search.flaky],
        "known_failures": {
            name: [rule.as_table() for rule in bisection.rules(name)]
            for name in bisection.searches
            if not isinstance(bisection.line, CommitLine)
        },
    }


def timeline(bisection: Bisection) -> Iterator[str]:
    line = bisection.line
    for name, search in bisection.searches.items():
        yield f"{name}, by {line.package}:"
        words = {
            p: "unstable" if p in search.flaky else _words(s) for p, s in search.states.items()
        }
        for text, points in groupby(sorted(words), words.__getitem__):
            yield f"  {', '.join(_short(line.labels[point]) for point in points)}: {text}"
        changes = [change for change in bisection.changes if change.scenario == name]
        for change in changes:
            yield from _describe(bisection, change)
        if search.flaky:
            yield "  Two runs of one environment disagreed; give the scenario a `repeat`."
        if not changes and not search.gave_up:
            yield "  No change among these." if search.evidence else "  Nothing could be tested."
        if not isinstance(line, CommitLine) and (rules := bisection.rules(name)):
            yield from ("  known_failures = [", *(f"    {rule}," for rule in rules), "  ]")
        yield ""
    untested = _untested(bisection)
    yield f"Tested {len(bisection.tested)} of {len(line.labels)}." + (
        f" Not tested: {_ranges(line.labels, untested)}." if untested else ""
    )


def _describe(bisection: Bisection, change: Change) -> Iterator[str]:
    line, states = bisection.line, bisection.searches[change.scenario].states
    before, after = line.labels[change.before], line.labels[change.after]
    old, new = states[change.before], states[change.after]
    kind = {old.status: "Regressed", new.status: "Fixed"}.get(Status.PASSED, "Changed")
    runs = "once" if bisection.searches[change.scenario].quick else "twice"
    yield f"  {kind} between {_short(before)} and {_short(after)}; each side was run {runs}."
    if between := list(range(change.before + 1, change.after)):
        yield f"    Not tested between them: {_ranges(line.labels, between)}."
    elif isinstance(line, CommitLine):
        yield f"    {after} {line.subject_of(after)}"
    if change.also_changed:
        yield f"    Also moved: {describe_moves(change.also_changed)}."
        yield {
            "this": f"    The newer {line.package} alone makes the change.",
            "others": f"    The newer {line.package} alone does not make the change: "
            "bisect what moved with --package, or fix Python with --python.",
            "unknown": "    Any of these may be the cause.",
        }[change.cause]


def _words(state: State) -> str:
    reason = state.signature_text if state.is_evidence else "" if state.status.ran else state.detail
    return f"{state.status} ({reason[:150]})" if reason else str(state.status)


def _untested(bisection: Bisection) -> list[int]:
    return sorted(set(range(len(bisection.line.labels))) - set(bisection.tested))


def _ranges(labels: Sequence[str], points: Sequence[int]) -> str:
    runs = [[p for _, p in run] for _, run in groupby(enumerate(points), lambda e: e[1] - e[0])]
    ends = (dict.fromkeys(_short(labels[point]) for point in (run[0], run[-1])) for run in runs)
    return ", ".join("..".join(pair) for pair in ends)


def _short(label: str) -> str:
    return label[:10] if len(label) >= 40 else label
