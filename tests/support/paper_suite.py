"""A suite on paper, for the searches of `upgrade`: each test is a function of where it runs."""

from collections import Counter
from types import SimpleNamespace

from harness.corpus.requirements import versions_of
from harness.environments.index import Release
from harness.execution.findings import Observer
from harness.expectations.libraries.table import LibraryTable
from harness.verdict.outcome import Ending, Outcome, StackFrame
from harness.workflows.upgrade.comparing import compare
from harness.workflows.upgrade.journal import Result, SuiteRun
from harness.workflows.upgrade.locating import Releases
from harness.workflows.upgrade.model import Origin, Upgrade
from harness.workflows.upgrade.project import Point
from harness.workflows.upgrade.setups import Setup

NAMES = LibraryTable.find().jax_names
SKIP = "skip"


class PaperSuite:
    """A test gets `at`, and gives an exception to fail with, SKIP, its seconds, or nothing.

    `at` has `n` for jax 1.n, the other `versions`, the `env`, the tests `earlier` in its process,
    and the `turn`: how often it has run on that release before.
    """

    session = SimpleNamespace(observer=Observer())

    def __init__(self, tests, frames=(), settings=lambda n: {}):
        self.tests, self.frames, self.settings = tests, frames, settings
        self.turns = Counter()

    def site(self, setup):
        return SimpleNamespace(versions=versions_of(setup.pins) | {"python": setup.python})

    def run(self, setup, only=None, *, variables=None, in_order=False, measures=False):
        versions, order = versions_of(setup.pins), list(self.tests if only is None else only)
        n = int(versions["jax"].split(".")[1])
        run = SuiteRun(dict.fromkeys(order), orders=[order], settings=self.settings(n))
        for place, test in enumerate(order):
            at = SimpleNamespace(n=n, versions=versions, env=variables or {}, earlier=order[:place])
            at.turn = self.turns[test, n]
            self.turns[test, n] += 1
            run.results[test] = self._result(self.tests[test](at))
        return run

    def _result(self, given):
        if isinstance(given, Exception):
            stack = tuple(StackFrame(file, 1, "f") for file in self.frames)
            return Result(Outcome(Ending.RAISED, type(given).__name__, str(given), traceback=stack))
        return Result(Outcome(Ending.SKIPPED if given == SKIP else Ending.PASSED), given or 0.0)


def upgraded(suite, pins=lambda n: (), newest=()):
    """The answer from jax 1.0 to 1.8. `pins` gives a release's companions, or raises."""
    suite = suite if isinstance(suite, PaperSuite) else PaperSuite(suite)

    def resolve(point):
        companions = pins(point.release.number.minor)
        return Setup(point.name, "3.12", (f"jax=={point.name}", *companions))

    setups = SimpleNamespace(
        later=lambda point, first, **_: Setup("1.8", "3.12", ("jax==1.8", *newest))
    )
    releases = Releases(suite, [Point(Release(f"1.{n}")) for n in range(9)], resolve)
    answer = Upgrade("mine", "1.0", "1.8", Origin.FLAG)
    compare(releases, setups, NAMES, answer)
    return answer
