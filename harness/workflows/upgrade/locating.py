"""Finds, for broken tests, the last release on which they pass and the first on which they fail.

The error on the target need not be the first break: a test may fail from 0.8.2 on, and miss a name
only from 0.10.0 on. So the search asks only whether a test passes. And tests that fail alike on the
target may have broken in different releases. So after one of them has been bisected, the others run
on both sides of its boundary, and those that do not turn there start a search of their own.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from harness.basics.errors import HarnessError, Unavailable
from harness.verdict.behaviour import Behaviour
from harness.verdict.status import Status
from harness.workflows.bisect.search import BisectSearch
from harness.workflows.upgrade.journal import SuiteRun
from harness.workflows.upgrade.project import Point
from harness.workflows.upgrade.setups import Setup
from harness.workflows.upgrade.suite import Suite


@dataclass(frozen=True)
class Boundary:
    """Two points, with none between them that can be tested, and a run of some tests on each."""

    good: int
    bad: int
    good_run: SuiteRun
    bad_run: SuiteRun

    def turns(self, test: str) -> bool:
        return self.good_run.passed(test) and self.bad_run.failed(test)


@dataclass
class Releases:
    """The points from the old side to the target, each resolved when it is first needed."""

    suite: Suite
    points: Sequence[Point]
    resolve: Callable[[Point], Setup]
    setups: dict[int, Setup] = field(default_factory=dict)

    def setup(self, point: int) -> Setup:
        if point not in self.setups:
            self.setups[point] = self.resolve(self.points[point])
        return self.setups[point]

    def named(self, name: str) -> list[int]:
        return [n for n, point in enumerate(self.points) if point.name == name]

    def run(self, point: int, tests: Sequence[str], context: Sequence[str] = ()) -> SuiteRun:
        return self.suite.run(self.setup(point), [*context, *tests], in_order=bool(context))

    def boundary(
        self, good: int, bad: int, tests: Sequence[str], context: Sequence[str]
    ) -> Boundary:
        return Boundary(good, bad, self.run(good, tests, context), self.run(bad, tests, context))

    def bisect(
        self,
        test: str,
        context: Sequence[str],
        bad: int,
        hints: Iterable[int],
        *,
        skips_fail: bool = False,
    ) -> tuple[int, int]:
        """The two sides of a test's change, below a point where it fails.

        `hints` are points that are likely to be the first bad one, and so are tried first.
        """
        search = BisectSearch(bad + 1, samples=[0, bad], quick=True)
        search.record(0, Behaviour(Status.PASSED))
        search.record(bad, Behaviour(Status.FAILED))
        likely = [point for hint in hints for point in (hint - 1, hint)]
        while wanted := search.to_try():
            low, high = search.changes()[-1]
            inside = [n for n in likely if low < n < high and n not in search.states]
            point = inside[0] if inside else max(wanted)
            search.record(point, Behaviour(self._status(point, test, context, skips_fail)))
        return search.changes()[-1]

    def _status(self, point: int, test: str, context: Sequence[str], skips_fail: bool) -> Status:
        observer, name = self.suite.session.observer, self.points[point].name
        try:
            run = self.run(point, [test], context)
        except (HarnessError, Unavailable) as error:
            observer.note(f"  jax {name} cannot be tested: {error}")
            return Status.SKIPPED
        status = Status.SKIPPED
        if run.passed(test) or run.failed(test) or skips_fail:
            status = Status.PASSED if run.passed(test) else Status.FAILED
        observer.note(f"  jax {name}: {status}")
        return status
