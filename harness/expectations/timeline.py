"""A bug along the releases of one package: where it was seen, and where it began and ended."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from packaging.version import Version

from harness.expectations.affected import Answer
from harness.expectations.bug_history import BugHistory
from harness.expectations.observation import Observation
from harness.verdict.status import Status


class Source(StrEnum):
    """What the answer for one release rests on."""

    RUN = "run here"
    KEPT = "kept"
    # The nearest runs on both sides agree.
    INFERRED = "inferred"
    NONE = "not run"


@dataclass(frozen=True)
class Point:
    release: Version
    answer: Answer = Answer.UNDECIDED
    source: Source = Source.NONE

    @property
    def was_run(self) -> bool:
        return self.source in (Source.RUN, Source.KEPT)


@dataclass(frozen=True)
class Edge:
    """Two releases that were run and differ. The change lies after one, and by the other."""

    before: Version
    after: Version
    is_fix: bool


@dataclass(frozen=True)
class Timeline:
    package: str
    # Oldest first.
    points: Sequence[Point]
    edges: Sequence[Edge]
    # The other packages, or Python, whose versions decide too.
    others: Sequence[str]
    # Empty unless the runs of one backend alone were taken.
    backend: str


def timeline_of(
    history: BugHistory, package: str, releases: Sequence[Version], run_here: Collection[Version]
) -> Timeline:
    """The bug on each of the releases, which are sorted and include every one that was run."""
    backend = _only_backend(history)
    seen: dict[Version, list[Observation]] = defaultdict(list)
    for each in history.observations:
        is_told = history.status_in(each) not in (Status.UNTESTED, Status.SKIPPED)
        if is_told and package in each.versions and backend in ("", each.where.backend):
            seen[each.versions[package]].append(each)

    def expects(release: Version) -> bool | None:
        answers = {when.decided_by({package: release}, backend) for when in history.bug_whens}
        return True if True in answers else (None if None in answers else False)

    points = [Point(release) for release in releases]
    ran = [place for place, release in enumerate(releases) if release in seen]
    for place in ran:
        release = releases[place]
        source = Source.RUN if release in run_here else Source.KEPT
        points[place] = Point(release, _answer(history, seen[release]), source)
    for low, high in pairwise(ran):
        answer = points[low].answer
        if answer is points[high].answer and answer is not Answer.UNDECIDED:
            for place in range(low + 1, high):
                if expects(releases[place]) in (None, answer is Answer.AFFECTED):
                    points[place] = Point(releases[place], answer, Source.INFERRED)

    others = [axis for axis in history.axes if axis != package]
    decided = [point for point in points if point.was_run and point.answer is not Answer.UNDECIDED]
    edges = [
        Edge(one.release, other.release, is_fix=other.answer is Answer.CLEAR)
        for one, other in pairwise(decided)
        if one.answer is not other.answer
        # Where another package moved too, only the rules can say that this one made the change.
        and (not others or expects(one.release) is not expects(other.release))
    ]
    return Timeline(package, points, edges, others, backend)


def _answer(history: BugHistory, observations: Sequence[Observation]) -> Answer:
    statuses = {history.status_in(each) for each in observations}
    if Status.REPRODUCED in statuses:
        return Answer.UNDECIDED if Status.PASSED in statuses else Answer.AFFECTED
    return Answer.CLEAR if Status.PASSED in statuses else Answer.UNDECIDED


def _only_backend(history: BugHistory) -> str:
    """The backend that the rules confine the bug to. A pass on another says nothing of it."""
    for backend, other in (("cpu", "gpu"), ("gpu", "cpu")):
        if all(when.decided_by({}, other) is False for when in history.bug_whens):
            return backend
    return ""
