"""Tells a break from a flake or an order effect, and a slower test from a busy machine."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from harness.workflows.upgrade.errors import likeness
from harness.workflows.upgrade.journal import Result, SuiteRun
from harness.workflows.upgrade.model import Slowdown
from harness.workflows.upgrade.setups import Setup
from harness.workflows.upgrade.suite import Suite

# Further runs on each side of a test that has both passed and failed on one.
FLAKY_RUNS = 4
# Each search for the tests that another depends on may cost a worker's share of the suite.
MAX_ORDER_SEARCHES = 3
# Of tests that fail alike, so many are looked into, since all of them could be the whole suite.
MAX_SAMPLE = 20
# Failed assertions look alike whatever their cause.
MAX_ASSERTION_SAMPLE = 100
SLOWER_FACTOR, SLOWER_SECONDS = 3, 1.0
MAX_TIMED = 5


@dataclass
class Suspect:
    """A test that passed on the old side, and failed in a whole run on a later one."""

    test: str
    failure: Result
    # Whether it failed, in each of its runs on each side.
    before: list[bool] = field(default_factory=lambda: [False])
    after: list[bool] = field(default_factory=lambda: [True])
    # The tests that must run before it, in one process, for the sides to differ.
    context: tuple[str, ...] = ()
    is_order_effect: bool = False

    @property
    def is_broken(self) -> bool:
        return len(self.after) > 1 and all(self.after) and not any(self.before)


def grouped(suspects: Sequence[Suspect]) -> list[list[Suspect]]:
    """By how they fail, the largest group first."""
    groups: dict[Hashable, list[Suspect]] = defaultdict(list)
    for each in suspects:
        groups[likeness(each.failure), each.context].append(each)
    return sorted(groups.values(), key=len, reverse=True)


def sample_of(group: Sequence[Suspect]) -> list[Suspect]:
    """The first of a group, and others from all over it."""
    is_assertion = group[0].failure.outcome.name == "AssertionError"
    size = min(len(group), MAX_ASSERTION_SAMPLE if is_assertion else MAX_SAMPLE)
    return [group[n * len(group) // size] for n in range(size)]


@dataclass
class Confirmation:
    suite: Suite
    old: Setup
    new: Setup
    # The whole run on each side.
    baseline: SuiteRun
    whole: SuiteRun
    _order_searches: int = 0

    def confirm(self, tests: Sequence[str]) -> list[Suspect]:
        """Runs the tests again on the new side, and then a sample once more on each side."""
        suspects = [Suspect(test, found) for test in tests if (found := self.whole.of(test))]
        self._again(self.new, suspects)
        # No luck is in a file that twice does not load.
        failing = [each for each in suspects if each.is_broken and each.test in self.whole.results]
        sample = [each for group in grouped(failing) for each in sample_of(group)]
        self._again_on_both(sample)
        if not all(each.is_broken for each in sample):
            sampled = {each.test for each in sample}
            self._again_on_both([each for each in failing if each.test not in sampled])
        self.look_closer([each for each in suspects if not each.is_broken])
        return suspects

    def look_closer(self, suspects: Sequence[Suspect]) -> None:
        """For tests whose runs disagree: finds what they depend on, or else how often they fail."""
        unsteady = [each for each in suspects if not self._find_order(each)]
        for _ in range(FLAKY_RUNS):
            # A failure on the old side and a pass on the new one clear the release.
            unsteady = [each for each in unsteady if all(each.after) or not any(each.before)]
            self._again(self.old, unsteady)
            self._again(self.new, unsteady)

    def _again_on_both(self, suspects: Sequence[Suspect]) -> None:
        self._again(self.old, suspects)
        self._again(self.new, suspects)

    def _again(self, setup: Setup, suspects: Sequence[Suspect]) -> None:
        if not suspects:
            return
        run = self.suite.run(setup, [each.test for each in suspects])
        for each in suspects:
            if run.passed(each.test) or run.failed(each.test):
                (each.before if setup is self.old else each.after).append(run.failed(each.test))

    def _find_order(self, suspect: Suspect) -> bool:
        """Whether the tests before it explain why it ended otherwise in a whole run."""
        if not all(suspect.after):
            return self._find_spoiler(suspect)
        if suspect.before[-1]:
            return self._find_support(suspect)
        return False

    def _find_spoiler(self, suspect: Suspect) -> bool:
        """For a test that has passed on the new side too: the tests that it fails after."""
        test = suspect.test
        context = self._fewest(self.whole.before(test), lambda c: self._fails(self.new, c, test))
        if not context:
            return False
        # A flake gets this far by luck, but hardly through both of these.
        for _ in range(2):
            if not self._fails(self.new, context, test):
                return False
            if self._fails(self.new, [], test):
                suspect.after.append(True)
                return False
        suspect.context = tuple(context)
        suspect.is_order_effect = any(self._fails(self.old, context, test) for _ in range(2))
        if suspect.is_order_effect:
            suspect.before.append(True)
        else:
            suspect.after = [True] * 3
        return True

    def _find_support(self, suspect: Suspect) -> bool:
        """For a test that fails alone on both sides: the tests that it passes after."""
        test = suspect.test
        context = self._fewest(
            self.baseline.before(test), lambda c: self._passes(self.old, c, test)
        )
        if not context:
            return False
        for _ in range(2):
            if not self._passes(self.old, context, test) or self._passes(self.old, [], test):
                return False
        suspect.context = tuple(context)
        suspect.is_order_effect = any(self._passes(self.new, context, test) for _ in range(2))
        if suspect.is_order_effect:
            suspect.after.append(False)
        else:
            suspect.before = [False] * 3
        return True

    def _fewest(self, tests: list[str], suffice: Callable[[list[str]], bool]) -> list[str]:
        """Halves the tests for as long as one half suffices. Empty unless all of them do."""
        if not tests or self._order_searches >= MAX_ORDER_SEARCHES:
            return []
        self._order_searches += 1
        if not suffice(tests):
            return []
        while len(tests) > 1:
            halves = tests[len(tests) // 2 :], tests[: len(tests) // 2]
            half = next(filter(suffice, halves), None)
            if half is None:
                break
            tests = half
        return tests

    def _fails(self, setup: Setup, context: Sequence[str], test: str) -> bool:
        return self.suite.run(setup, [*context, test], in_order=True).failed(test)

    def _passes(self, setup: Setup, context: Sequence[str], test: str) -> bool:
        return self.suite.run(setup, [*context, test], in_order=True).passed(test)


def slowdowns(
    suite: Suite, old: Setup, new: Setup, before: SuiteRun, after: SuiteRun
) -> list[Slowdown]:
    """The tests that lost the most time, if they do so twice more without the others.

    In a whole run, a test's time depends on what the tests before it have already compiled.
    """
    timed = [
        Slowdown(test, before.results[test].seconds, result.seconds)
        for test, result in after.results.items()
        if result.passed and before.passed(test)
    ]
    slower = sorted(filter(_is_slower, timed), key=lambda each: each.before - each.after)
    tests = [each.test for each in slower[:MAX_TIMED]]
    best: dict[tuple[Setup, str], float] = {}
    found: list[Slowdown] = []
    for _ in range(2):
        for setup in (old, new) if tests else ():
            run = suite.run(setup, tests, in_order=True)
            tests = list(filter(run.passed, tests))
            for test in tests:
                seconds = run.results[test].seconds
                best[setup, test] = min(best.get((setup, test), seconds), seconds)
        found = [Slowdown(test, best[old, test], best[new, test]) for test in tests]
        found = list(filter(_is_slower, found))
        tests = [each.test for each in found]
    return found


def _is_slower(times: Slowdown) -> bool:
    return times.after > max(SLOWER_FACTOR * times.before, times.before + SLOWER_SECONDS)
