"""What was printed and how long it took, with the lines that differ marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.basics.scrubbing import scrub
from harness.reports.wording import count, first_line, join
from harness.results.model import Key, Result, Run
from harness.verdict.behaviour import Behaviour
from harness.verdict.printed import Gap, Printout, Uncompared
from harness.verdict.printed_lines import common_length
from harness.verdict.scope import Scope
from harness.verdict.timing import LEAST_MEGABYTES, SHORTEST, Clock, Obstacle, Pace, Ratio, Timing

MAX_ROWS = 14
MAX_WIDTH = 200
MAX_EXAMPLES = 4
# In JSON, of the values of one line.
MAX_VALUES = 20
_GAPS = {
    Gap.NOISE: "Not compared, as noise",
    Gap.LABEL: "Not compared, as a version, date, device or address",
    Gap.CUT: "Not compared: the middle of the output, which is too long to keep",
    Gap.ELIDED: "Not compared, as the array's middle was not printed",
    Gap.SPELLING: "The same but for spelling or last digits",
    Gap.OTHER_TIME: "Not compared, as only the last time counts without --metric",
}
_OF_MEMORY = {Pace.SLOWER: "more memory", Pace.FASTER: "less memory"}
_OBSTACLES = {
    Obstacle.SCATTER: "the timings scatter",
    Obstacle.MEMORY_SCATTER: "the amounts of memory scatter",
    Obstacle.BUSY: "the machine was busy",
    Obstacle.COARSE: "the time is printed with too few digits",
    Obstacle.TWO_CLOCKS: "only one side prints a time",
    Obstacle.NO_TIME: "a run gave no time",
    Obstacle.GRADUAL_TIME: "no single step reaches --factor",
    Obstacle.GRADUAL_OUTPUT: "the output differs at these ends, though at no single step",
    Obstacle.NO_STEADY_VALUE: "no steady value was printed; print a result, from a fixed seed",
}


def marked_lines(text: str, marked: set[int], others: Sequence[str] = ()) -> Iterator[str]:
    """An output's rows, with `>` before the marked.

    Of a long output, only the rows nearest to the marked, and then those that `others` lack.
    """
    # Scrubbed before the cuts, as half a secret would pass later.
    rows = scrub(text).removesuffix("\n").split("\n") if text.strip() else ["(nothing)"]
    foreign = [set(scrub(other).split("\n")) for other in others]

    def rank(n: int) -> tuple[bool, ...]:
        is_everywhere = all(rows[n] in each for each in foreign)
        return n not in marked, is_everywhere, not marked & {n - 1, n + 1}

    shown = set(sorted(range(len(rows)), key=rank)[:MAX_ROWS])
    for is_shown, numbers in groupby(range(len(rows)), shown.__contains__):
        if is_shown:
            yield from (
                f"{'>' if n in marked else ' '} {_excerpt(rows[n], foreign)}" for n in numbers
            )
        else:
            yield "  ..."


def _excerpt(row: str, foreign: Sequence[set[str]]) -> str:
    """Of a long row, the part where it first departs from its like in another output."""
    if len(row) <= MAX_WIDTH:
        return row
    departures = [
        max(common_length(row, other) for other in rows) for rows in foreign if row not in rows
    ]
    start = max(min(departures, default=0) - MAX_WIDTH // 2, 0)
    stop = start + MAX_WIDTH
    return ("…" if start else "") + row[start:stop] + ("…" if row[stop:] else "")


def side_by_side(sides: Sequence[tuple[str, Behaviour]]) -> Iterator[str]:
    """Both outputs of a comparison, each under its name."""
    printouts = [(name, s.measure) for name, s in sides if isinstance(s.measure, Printout)]
    if len(printouts) < 2:
        return
    for (name, mine), (_, theirs) in zip(printouts, reversed(printouts), strict=True):
        rows = mine.rows_unlike(theirs)
        wavers = any(not line.is_steady and rows & set(line.rows) for line in mine.all_lines)
        yield f"{name} printed{', differently in each run' if wavers else ''}:"
        yield from (f"  {line}" for line in marked_lines(mine.text, rows, [theirs.text]))


def scope_lines(scope: Scope | None) -> Iterator[str]:
    """What a comparison rests on, and a line for each kind of thing that it left out."""
    if scope is None:
        return
    if scope.timing and scope.timing.clock is Clock.MEMORY:
        yield f"Measured by {_clock(scope.timing)}."
    elif scope.timing:
        yield f"Timed by {_clock(scope.timing)}."
    elif all(gap.why is Gap.SPELLING for gap in scope.uncompared):
        yield "Nothing on stdout was left uncompared."
    else:
        yield f"Compared, and the same: {count(scope.same_values, 'value')}."
    for why, lead in _GAPS.items():
        gaps = [gap for gap in scope.uncompared if gap.why is why]
        if gaps and why is Gap.CUT:
            yield f"{lead}."
        elif gaps:
            yield f"{lead}: {join(list(map(_example, gaps)), MAX_EXAMPLES)}."


def _example(gap: Uncompared) -> str:
    values = [first_line(value, 40) for value in gap.values]
    return repr(first_line(gap.line, 60)) + (f" ({join(values, 3)})" if values else "")


def scope_json(scope: Scope | None) -> dict[str, object] | None:
    if scope is None:
        return None
    return {
        "same_values": scope.same_values,
        "timed_by": scope.timing.clock if scope.timing else None,
        "uncompared": [
            {"why": gap.why, "line": first_line(gap.line, 400), "values": gap.values[:MAX_VALUES]}
            for gap in scope.uncompared
        ],
    }


def obstacle_text(obstacle: Obstacle) -> str:
    return _OBSTACLES[obstacle]


def _clock(timing: Timing) -> str:
    match timing.clock:
        case Clock.METRIC:
            return "the number of --metric"
        case Clock.PRINTED:
            return f"the printed time in {first_line(timing.line, 80)!r}"
        case Clock.MEMORY:
            return (
                "the peak memory of the process, beyond importing JAX, NumPy and SciPy; "
                f"under {LEAST_MEGABYTES:g} MB counts as that much"
            )
        case Clock.PROCESS:
            return (
                "the whole process, with its imports; print a time with its unit, or use --metric"
            )


def printed_json(state: Behaviour, other: Behaviour) -> dict[str, object]:
    mine, theirs = state.measure, other.measure
    if not isinstance(mine, Printout):
        return {}
    ignored = mine.ignored(theirs) if isinstance(theirs, Printout) else []
    return {"printed": mine.text, "ignored": ignored}


def describe_ratio(ratio: Ratio) -> str:
    """Both times and their ratio. A printed zero gives only a bound, or nothing."""
    before, after = ratio.before, ratio.after
    runs = f"{len(after.samples)} runs a side{', on a busy machine' if ratio.was_busy else ''}"
    spread = f"{ratio.low:.3g} to {ratio.high:.3g}"
    if ratio.is_of_memory:
        sizes = f"{_megabytes(after)} against {_megabytes(before)}"
        return f"{sizes}: {ratio.median:.3g} times as much ({spread} over {runs})."
    times = f"{_seconds(after)} against {_seconds(before)}"
    has_a_zero = SHORTEST in (before.least, after.least)
    # Times that may both have been the same before rounding give no bound either.
    is_open = has_a_zero and round(ratio.low, 6) <= 1 <= round(ratio.high, 6)
    if before.clock is not after.clock or is_open:
        return f"{times}, which gives no ratio ({runs})."
    if before.least == SHORTEST:
        return f"{times}: at least {ratio.low:.3g} times as long ({runs})."
    if after.least == SHORTEST:
        return f"{times}: at most {ratio.high:.3g} times as long ({runs})."
    return f"{times}: {ratio.median:.3g} times as long ({spread} over {runs})."


def pace_text(ratio: Ratio) -> str:
    """Like `slower`, or `more memory`."""
    return _OF_MEMORY.get(ratio.pace, ratio.pace) if ratio.is_of_memory else ratio.pace


def _megabytes(amount: Timing) -> str:
    return f"{'up to ' if amount.median == LEAST_MEGABYTES else ''}{amount.median:,.0f} MB"


def amounts_json(ratio: Ratio | None) -> dict[str, object]:
    """The field `time` or the field `memory`; neither without a ratio."""
    if ratio is None:
        return {}
    if not ratio.is_of_memory:
        return {"time": ratio_json(ratio)}
    shared = {key: ratio_json(ratio)[key] for key in ("ratio", "spread", "before", "after")}
    return {"memory": {"change": pace_text(ratio), **shared}}


def _seconds(timing: Timing) -> str:
    return f"{'' if any(timing.samples) else 'under '}{timing.median:.3g}"


def ratio_json(ratio: Ratio) -> dict[str, object]:
    return {
        "pace": ratio.pace,
        "ratio": ratio.median,
        "spread": [ratio.low, ratio.high],
        "before": ratio.before.samples,
        "after": ratio.after.samples,
        "busy": ratio.was_busy,
        "resolution": [ratio.before.step, ratio.after.step],
    }


def printed_versions(run: Run) -> Iterator[list[tuple[list[Result], set[int]]]]:
    """For each scenario that printed: its results, grouped by text, with the rows that differ.

    One run a column cannot tell noise from a change, so only equal texts share a group.
    """
    by_scenario: dict[tuple[str, str], dict[str, list[Result]]] = {}
    for result in run.results:
        if result.status.ran:
            by_text = by_scenario.setdefault((result.case, result.scenario), {})
            by_text.setdefault(result.printed, []).append(result)
    for by_text in by_scenario.values():
        if not any(by_text):
            continue
        printouts = [Printout.of(text) for text in by_text]
        # Marking against one output of each set of values keeps a long row of columns quick.
        distinct: list[Printout] = []
        for printout in printouts:
            if not any(known.agrees(printout) for known in distinct):
                distinct.append(printout)
        yield [
            (by_text[mine.text], {row for other in distinct for row in mine.rows_unlike(other)})
            for mine in printouts
        ]


def marked_rows(run: Run) -> dict[Key, list[int]]:
    """For the page: the rows of each result's own output that differ in another column."""
    return {
        result.key: sorted(marked)
        for groups in printed_versions(run)
        for members, marked in groups
        for result in members
    }


def printed_lines(run: Run) -> Iterator[str]:
    """Each column's own output. Columns share one only where their texts are equal."""
    for groups in printed_versions(run):
        first = groups[0][0][0]
        texts = [members[0].printed for members, _ in groups]
        for (members, marked), text in zip(groups, texts, strict=True):
            columns = [
                r.column if r.backend == "cpu" else f"{r.column} {r.backend}" for r in members
            ]
            yield f"{first.case} {first.scenario} printed on {join(columns, 6)}:"
            others = [other for other in texts if other != text]
            yield from (f"  {line}" for line in marked_lines(text, marked, others))
        if any(marked for _, marked in groups):
            yield (
                "Lines marked > differ between columns; `bisect --compare output` finds where, "
                "and tells a change from noise."
            )
        if any(Printout.of(text).tail is not None for text in texts):
            yield "The middle of a long output is not kept, and may differ between columns."
