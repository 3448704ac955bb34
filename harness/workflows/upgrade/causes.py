"""Says why tests turn at a boundary. Where a run can decide that, one does."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

from packaging.version import Version

from harness.basics.errors import HarnessError, Unavailable
from harness.corpus.case import Case, Role, Rule
from harness.corpus.conditions import Coordinates
from harness.corpus.script import distribution_of
from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import histories_of
from harness.expectations.libraries.jax_names import JaxNames
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import matches
from harness.workflows.upgrade.errors import gap_of, is_about_numbers, likeness, place_of
from harness.workflows.upgrade.journal import Result, SuiteRun
from harness.workflows.upgrade.locating import Boundary, Releases
from harness.workflows.upgrade.model import Break, Cause, Gap, Known, Move, Restoring
from harness.workflows.upgrade.setups import Setup, Setups, moves

MAX_SETTINGS = 6
_NO_SUCH_ARGUMENT = re.compile(r"(\w+)\(\) got an unexpected keyword argument")


@dataclass
class Diagnosis:
    """One break, at its boundary."""

    releases: Releases
    setups: Setups
    names: JaxNames
    found: Break
    boundary: Boundary
    # The tests that turn there, the bisected one first. Those of another cause are taken out.
    sample: list[str]

    def make(self) -> list[str]:
        """Fills in the break. Gives the tests of the sample that share the first one's cause."""
        found = self.found
        if self._blame_companion():
            found.cause = Cause.COMPANION
            return self.sample
        found.warned = self._warning_before()
        found.known = list(self._known_cases())
        if self._failure.outcome.name.endswith("Warning"):
            found.cause = Cause.WARNING
        elif self._misses_an_api():
            found.cause = Cause.REMOVED_API
        else:
            self._try_old_defaults()
            if is_about_numbers(self._failure):
                found.cause = Cause.CHANGED_NUMBERS
                found.gap = gap_of(self._failure) or self._measured_gap()
            if found.restoring:
                found.cause = Cause.CHANGED_DEFAULT
            if found.known:
                found.cause = Cause.KNOWN_BUG
        self._try_newer_library()
        return self.sample

    @cached_property
    def _failure(self) -> Result:
        result = self.boundary.bad_run.of(self.sample[0])
        assert result
        return result

    @cached_property
    def _sides(self) -> tuple[Setup, Setup]:
        return self.releases.setup(self.boundary.good), self.releases.setup(self.boundary.bad)

    @property
    def _target(self) -> Setup:
        return self.releases.setup(len(self.releases.points) - 1)

    def _run(self, setup: Setup, tests: Sequence[str], measures: bool = False) -> SuiteRun:
        """Tests in a setup of our own making. Nothing runs if that cannot be installed."""
        suite, after = self.releases.suite, self.found.after
        try:
            return suite.run(setup, [*after, *tests], in_order=bool(after), measures=measures)
        except (HarnessError, Unavailable):
            return SuiteRun()

    def _blame_companion(self) -> bool:
        """Runs the last good JAX beside what moved with the first bad one, then beside each."""
        found, (good, bad), suite = self.found, self._sides, self.releases.suite
        moved = moves(suite.site(good).versions, suite.site(bad).versions)
        found.package = "jax"
        missing = distribution_of(found.error.missing_module)
        dropped = [move for move in moved if not move.after and move.package == missing]
        if dropped and self._run(bad.taking(good, ()), self.sample[:1]).passed(self.sample[0]):
            found.package, found.companions = missing, dropped
            return True
        found.companions = moved = [move for move in moved if move.after]
        if not moved:
            return False

        def run_beside(some: Sequence[Move]) -> SuiteRun:
            return self._run(good.taking(bad, (move.package for move in some)), self.sample)

        def is_to_blame(some: Sequence[Move], run: SuiteRun) -> bool:
            results = {test: run.of(test) for test in self.sample}
            kind = likeness(self._failure)
            failing = [t for t, r in results.items() if r and r.failed and likeness(r) == kind]
            if self.sample[0] not in failing:
                return False
            self.sample, found.companions = failing, list(some)
            return True

        run = run_beside(moved)
        if run.passed(self.sample[0]):
            self.sample, found.companions = list(filter(run.passed, self.sample)), []
        if not is_to_blame(moved, run):
            return False
        # What is new is installed in every trial, so it is tried first, by itself.
        new = [move for move in moved if not move.before]
        trials = [new, *([move] for move in moved if move.before)] if moved[1:] else []
        for some in filter(None, trials):
            if is_to_blame(some, run_beside(some)):
                break
        found.package = found.companions[0].package
        return True

    def _warning_before(self) -> str:
        frame = place_of(self._failure.outcome)
        near = (
            warned.message
            for warned in self.boundary.good_run.warnings
            if frame and warned.file == frame.file and warned.line == frame.line
        )
        return " ".join(next(near, "").split())

    def _misses_an_api(self) -> bool:
        outcome = self._failure.outcome
        if self.found.error.fate:
            return True
        if outcome.name == "AssertionError":
            return False
        called = _NO_SUCH_ARGUMENT.search(outcome.message)
        # Only JAX has moved, so no other function can have lost an argument.
        is_jaxs = called and any(name.endswith(f".{called[1]}") for name in self.names.histories)
        return bool(self.found.warned or (is_jaxs and not self.found.companions))

    def _try_old_defaults(self) -> None:
        """Sets each changed default back, until one makes the test pass."""
        suite, tests = self.releases.suite, [*self.found.after, *self.sample]
        in_order = bool(self.found.after)
        for variable, value in self._changed_defaults()[:MAX_SETTINGS]:
            old = {variable: value}
            run = suite.run(self._sides[1], tests, variables=old, in_order=in_order)
            if not run.passed(self.sample[0]):
                continue
            restored = list(filter(run.passed, self.sample))
            if self._sides[1] != self._target:
                again = [*self.found.after, *restored]
                run = suite.run(self._target, again, variables=old, in_order=in_order)
            self.found.restoring = Restoring(variable, value, all(map(run.passed, restored)))
            self.sample = restored
            return

    def _changed_defaults(self) -> list[tuple[str, str]]:
        """Those of this step first. An earlier one may guard code that only this step added."""
        before, after = self.boundary.good_run.settings, self.boundary.bad_run.settings
        points = self.releases.points
        changed = {name: old for name, old in before.items() if after.get(name, old) != old}
        # A new switch that is on may guard the new behaviour.
        if before:
            changed |= {n: "False" for n, new in after.items() if n not in before and new == "True"}
        low, high = points[0].release.number, points[self.boundary.bad].release.number
        for change in reversed(self.names.default_changes):
            is_there = not after or change.setting in after
            if is_there and low < Version(change.release) <= high:
                changed.setdefault(change.setting, change.before.strip("'"))
        return [
            (name.upper(), old.lower() if old in ("True", "False") else old)
            for name, old in changed.items()
        ]

    def _measured_gap(self) -> Gap | None:
        result = self._run(self._sides[1], self.sample[:1], measures=True).of(self.sample[0])
        return gap_of(result) if result else None

    def _known_cases(self) -> Iterator[Known]:
        """The cases whose bug comes with this very step, and fails as this test does."""
        good, bad = (
            Coordinates(self.releases.suite.site(side).versions, side.python)
            for side in self._sides
        )
        for case in known_bugs():
            bugs = [scenario for scenario in case.scenarios if scenario.role is Role.BUG]
            rules = [expected_failure(s, bad) for s in bugs if not expected_failure(s, good)]
            if any(rule and _is_telling(rule, self._failure.outcome) for rule in rules):
                [history] = histories_of([case])
                ways = history.named(Role.WORKAROUND)
                ways = [
                    s.name
                    for s in case.scenarios
                    if s.name in ways and not expected_failure(s, bad)
                ]
                yield Known(case.id, case.title, history.code_of(ways[0]) if ways else "")

    def _try_newer_library(self) -> None:
        """Where the error arose in a dependency, runs the target beside its newest release."""
        errors = [*self.found.later, self.found.error]
        package = next((error.package for error in errors if error.package), "")
        suite, points = self.releases.suite, self.releases.points
        have = suite.site(self._target).versions.get(package)
        with suppress(HarnessError, Unavailable):
            newer = have and self.setups.later(points[-1], self._target, newest=[package])
            if have and newer and newer.pins != self._target.pins:
                run = self._run(newer, self.sample)
                if all(map(run.passed, self.sample)):
                    self.found.mended_by = Move(package, have, suite.site(newer).versions[package])


@cache
def known_bugs() -> list[Case]:
    """The corpus, read once however many causes there are."""
    return Workspace.of_known_bugs(bundled=True).select()


def _is_telling(rule: Rule, outcome: Outcome) -> bool:
    """A bare crash looks like every other, and so does a failed comparison of numbers."""
    has_words = rule.match and not re.match("Not equal|Arrays are|Mismatched|assert", rule.match)
    return bool(has_words or rule.via) and matches(rule, outcome)
