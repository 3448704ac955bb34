"""A timeline as the pieces that CSS draws, and as words for those who do not see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from harness.expectations.affected import Answer
from harness.expectations.timeline import Point, Source, Timeline
from harness.reports.answers.libraries import span

WORDS = {Answer.AFFECTED: "has the bug", Answer.CLEAR: "passes", Answer.UNDECIDED: "cannot tell"}
# Of the bar's width, in percent, what one character of a label takes on a phone.
LABEL_WIDTH = 2.2


@dataclass(frozen=True)
class Stretch:
    """Releases in a row with one answer."""

    answer: Answer
    # In releases, counted from 1 as CSS counts grid lines.
    start: int
    points: Sequence[Point]

    @property
    def releases(self) -> str:
        return span(str(self.points[0].release), str(self.points[-1].release))

    @property
    def words(self) -> str:
        return WORDS[self.answer]

    def having(self, source: str) -> list[Point]:
        return [point for point in self.points if point.source == source]


@dataclass(frozen=True)
class Label:
    text: str
    # `began`, `fixed` or empty.
    kind: str
    # In percent of the bar's width. The label's own point at that percentage lies there.
    at: float


def stretches_of(timeline: Timeline) -> list[Stretch]:
    """What was run or is inferred. The releases of which nothing is known are in none."""
    stretches, start = [], 1
    alike = groupby(timeline.points, lambda point: (point.answer, point.source is Source.NONE))
    for (answer, is_unknown), group in alike:
        points = list(group)
        if not is_unknown:
            stretches.append(Stretch(answer, start, points))
        start += len(points)
    return stretches


def labels_of(timeline: Timeline) -> list[Label]:
    """Where it ended and began, then the first and last runs, as far as their names fit."""
    releases = [point.release for point in timeline.points]
    ran = [point.release for point in timeline.points if point.was_run]
    edges = sorted(timeline.edges, key=lambda edge: not edge.is_fix)
    wanted = [(edge.after, "fixed" if edge.is_fix else "began") for edge in edges]
    wanted += [(release, "") for release in (*ran[-1:], *ran[:1], releases[-1], releases[0])]
    labels: list[Label] = []
    taken: list[tuple[float, float]] = []
    for release, kind in wanted:
        at = 100 * (releases.index(release) + 0.5) / len(releases)
        width = LABEL_WIDTH * len(str(release))
        left = at * (100 - width) / 100
        if all(left > end or left + width < start for start, end in taken):
            taken.append((left, left + width))
            labels.append(Label(str(release), kind, round(at, 1)))
    return labels


def letters_of(timeline: Timeline) -> str:
    """For the script, the first letter of each release's answer."""
    return "".join(point.answer[0] for point in timeline.points)
