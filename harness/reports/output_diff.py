"""What was printed and how long it took, with the lines that differ marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from harness.basics.scrubbing import scrub
from harness.reports.wording import first_line, join
from harness.results.model import Key, Result, Run
from harness.verdict.behaviour import Behaviour
from harness.verdict.outcome import CUT
from harness.verdict.printed import Printout
from harness.verdict.timing import Ratio

MAX_ROWS = 14
MAX_VERSIONS_SHOWN = 6


def marked_lines(text: str, marked: set[int]) -> Iterator[str]:
    """An output's rows, with `>` before the marked. Of a long one, only those nearest to them."""
    # Scrubbed before the cuts, as half a secret would pass later.
    rows = scrub(text).removesuffix("\n").split("\n") if text.strip() else ["(nothing)"]
    by_nearness = sorted(
        range(len(rows)), key=lambda n: (n not in marked, not marked & {n - 1, n + 1}, n)
    )
    shown = set(by_nearness[:MAX_ROWS])
    for is_shown, numbers in groupby(range(len(rows)), shown.__contains__):
        if is_shown:
            yield from (f"{'>' if n in marked else ' '} {rows[n][:200]}" for n in numbers)
        else:
            yield "  ..."


def side_by_side(sides: Sequence[tuple[str, Behaviour]]) -> Iterator[str]:
    """Both outputs of a comparison, each under its name, and what did not count."""
    printouts = [(name, s.measure) for name, s in sides if isinstance(s.measure, Printout)]
    if len(printouts) < 2:
        return
    for (name, mine), (_, theirs) in zip(printouts, reversed(printouts), strict=True):
        rows = mine.rows_unlike(theirs)
        wavers = any(not line.is_steady and rows & set(line.rows) for line in mine.lines)
        yield f"{name} printed{', differently in each run' if wavers else ''}:"
        yield from (f"  {line}" for line in marked_lines(mine.text, rows))
    yield from ignored_line(printouts[0][1], printouts[1][1])


def ignored_line(first: Printout, second: Printout) -> Iterator[str]:
    if ignored := [repr(first_line(line, 60)) for line in first.ignored(second)]:
        yield f"Ignored, as spelling, last digits or noise: {join(ignored, 4)}."
    if CUT in first.text.split("\n"):
        yield "The output is long, so only its first and last lines were compared."


def printed_json(state: Behaviour, other: Behaviour) -> dict[str, object]:
    mine, theirs = state.measure, other.measure
    if not isinstance(mine, Printout):
        return {}
    ignored = mine.ignored(theirs) if isinstance(theirs, Printout) else []
    return {"printed": mine.text, "ignored": ignored}


def describe_ratio(ratio: Ratio) -> str:
    busy = ", on a busy machine" if ratio.was_busy else ""
    return (
        f"{ratio.after.median:.3g} against {ratio.before.median:.3g}: {ratio.median:.3g} times as "
        f"long ({ratio.low:.3g} to {ratio.high:.3g} over {len(ratio.after.samples)} runs a side"
        f"{busy}), by {ratio.before.source}."
    )


def ratio_json(ratio: Ratio) -> dict[str, object]:
    return {
        "pace": ratio.pace,
        "ratio": ratio.median,
        "spread": [ratio.low, ratio.high],
        "before": ratio.before.samples,
        "after": ratio.after.samples,
        "busy": ratio.was_busy,
    }


def printed_versions(run: Run) -> Iterator[list[tuple[list[Result], set[int]]]]:
    """For each scenario that printed: its results, grouped by value, with the rows that differ."""
    by_scenario: dict[tuple[str, str], list[Result]] = {}
    for result in run.results:
        if result.status.ran:
            by_scenario.setdefault((result.case, result.scenario), []).append(result)
    for results in by_scenario.values():
        if not any(result.printed for result in results):
            continue
        groups: list[tuple[Printout, list[Result]]] = []
        for result in results:
            printout = Printout.of(result.printed)
            alike = next((members for known, members in groups if known.agrees(printout)), None)
            if alike is None:
                groups.append((printout, alike := []))
            alike.append(result)
        yield [
            (members, {row for other, _ in groups for row in mine.rows_unlike(other)})
            for mine, members in groups
        ]


def marked_rows(run: Run) -> dict[Key, list[int]]:
    """For the page: the rows of each result's own output that differ in another column."""
    marked = {}
    for groups in printed_versions(run):
        versions = [Printout.of(members[0].printed) for members, _ in groups]
        for result in (result for members, _ in groups for result in members):
            mine = Printout.of(result.printed)
            marked[result.key] = sorted(
                {row for other in versions for row in mine.rows_unlike(other)}
            )
    return marked


def printed_lines(run: Run) -> Iterator[str]:
    for groups in printed_versions(run):
        first = groups[0][0][0]
        for members, marked in groups[:MAX_VERSIONS_SHOWN]:
            columns = [
                r.column if r.backend == "cpu" else f"{r.column} {r.backend}" for r in members
            ]
            yield f"{first.case} {first.scenario} printed on {join(columns, 6)}:"
            yield from (f"  {line}" for line in marked_lines(members[0].printed, marked))
        if len(groups) > 1:
            yield "Lines marked > differ between columns; `bisect --compare output` finds where."
