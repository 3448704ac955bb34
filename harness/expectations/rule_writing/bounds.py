"""Finds the version bounds that set some tested environments apart from the others.

Given failures on jax 0.5.0 and 0.6.0 and a pass on 0.7.0, the answer is `jax<0.7.0`. Every bound is
a version that was tested. An outcome is taken to last from the release where it was first seen up
to the first that showed another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from packaging.version import Version

from harness.corpus.conditions import BACKEND, Coordinates
from harness.expectations.rule_writing.version_ranges import Bound, Range, Region


@dataclass(frozen=True)
class BoundaryFinder:
    """An axis is what a bound can name: a package, `python` or `backend`."""

    # The likeliest cause first. Any other package is a last resort.
    axes: Sequence[str]
    # The report's versions. They belong inside, unless a point shows otherwise.
    reported: Mapping[str, Version] = field(default_factory=dict)
    # By axis, releases that nobody tried. They stay inside, whatever was seen next to them.
    untried: Mapping[str, Sequence[Range]] = field(default_factory=dict)

    def regions(
        self, inside: Sequence[Coordinates], outside: Sequence[Coordinates]
    ) -> list[Region]:
        """Regions that hold every point `inside` and none `outside`.

        The caller has left out any two points that no `when` could tell apart (`resembles`).
        """
        if not outside:
            return [Region()]
        if not inside:
            return self._before(outside)
        shared = [a for a in self.axes if all(point.at(a) is not None for point in inside)]
        if axis := next((a for a in shared if not _mixed(a, inside, outside)), None):
            return self._split(axis, inside, outside)
        if useful := [axis for axis in shared if _varies(axis, inside, outside)]:
            return min((self._split(axis, inside, outside) for axis in useful[:2]), key=len)
        rest = sorted(set.intersection(*(set(point.versions) for point in inside)))
        if useful := [axis for axis in rest if _varies(axis, inside, outside)]:
            axis = min(useful, key=lambda axis: len(_mixed(axis, inside, outside)))
            return self._split(axis, inside, outside)
        return [region for point in inside for region in self.regions([point], outside)]

    def _before(self, outside: Sequence[Coordinates]) -> list[Region]:
        """With nothing inside, what is left lies below the points, or around the report."""
        for axis in (*self.axes, "python"):
            if all(axis in point.versions for point in outside):
                tested = {point.versions[axis] for point in outside}
                ranges = self._ranges(axis, set(), tested) or [
                    Range(high=Bound(min(tested), False))
                ]
                return [Region({axis: each}) for each in self._with_untried(axis, ranges)]
        return []

    def _split(
        self, axis: str, inside: Sequence[Coordinates], outside: Sequence[Coordinates]
    ) -> list[Region]:
        mixed = _mixed(axis, inside, outside)
        if axis == BACKEND:
            regions = [_exactly(each) for each in sorted({p.backend for p in inside} - mixed)]
        else:
            wanted = {point.versions[axis] for point in inside} - mixed
            others = {point.versions[axis] for point in outside if axis in point.versions}
            regions = [
                Region({axis: each})
                for each in self._with_untried(axis, self._ranges(axis, wanted, others))
            ]
        for value in sorted(mixed):
            here = [[p for p in points if p.at(axis) == value] for points in (inside, outside)]
            regions += [_exactly(value, axis) & region for region in self.regions(*here)]
        return regions

    def _with_untried(self, axis: str, ranges: list[Range]) -> list[Range]:
        untried = self.untried.get(axis, ())
        missing = [part for part in untried if not any(part & each == part for each in ranges)]
        return sorted([*ranges, *missing], key=lambda r: r.low.version if r.low else Version("0"))

    def _ranges(self, axis: str, wanted: set[Version], others: set[Version]) -> list[Range]:
        if not others:
            # The points outside lack the package, so any clause on it leaves them out.
            return [Range(Bound(min(wanted)))]
        reported = {self.reported[axis]} if axis in self.reported else set()
        ranges = []
        for is_other, run in groupby(sorted(wanted | others | reported), others.__contains__):
            first, *_ = versions = list(run)
            if is_other:
                continue
            below = max((version for version in others if version < first), default=None)
            above = min((version for version in others if version > versions[-1]), default=None)
            low = None
            if below:
                low = Bound(first) if first in wanted else Bound(below, False)
            ranges.append(Range(low, Bound(above, False) if above else None))
        return ranges


def _mixed(
    axis: str, inside: Sequence[Coordinates], outside: Sequence[Coordinates]
) -> set[Version | str]:
    values = {point.at(axis) for point in inside} & {point.at(axis) for point in outside}
    return {value for value in values if value is not None}


def _varies(axis: str, inside: Sequence[Coordinates], outside: Sequence[Coordinates]) -> bool:
    return len({point.at(axis) for point in (*inside, *outside)}) > 1


def _exactly(value: Version | str, axis: str = BACKEND) -> Region:
    if isinstance(value, str):
        return Region(backends=frozenset([value]))
    return Region({axis: Range.exactly(value)})
