"""Groups broken tests by their cause, and finds the newest release that has none of them."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from harness.expectations.libraries.jax_names import JaxNames
from harness.workflows.upgrade.causes import Diagnosis
from harness.workflows.upgrade.confirming import Confirmation, Suspect, grouped, sample_of
from harness.workflows.upgrade.errors import error_of, likeness
from harness.workflows.upgrade.journal import Result, SuiteRun
from harness.workflows.upgrade.locating import Boundary, Releases
from harness.workflows.upgrade.model import Break, Error, Flake, Upgrade
from harness.workflows.upgrade.setups import Setups

MAX_WHOLE_RUNS = 3


@dataclass
class Investigation:
    """Writes into `answer` as it goes, so that a stop leaves all that was found."""

    releases: Releases
    setups: Setups
    names: JaxNames
    answer: Upgrade
    # The whole run on the old side.
    baseline: SuiteRun
    # The first bad point of each cause so far.
    _boundaries: dict[int, None] = field(default_factory=dict)
    # Each cause, its boundary, and what another break must share with it to be the same.
    _located: list[tuple[Break, Boundary, Hashable]] = field(default_factory=list)
    _suspects: dict[str, Suspect] = field(default_factory=dict)

    def confirm(self, whole: SuiteRun) -> Confirmation:
        """Sorts the tests that failed on the target into breaks and flakes."""
        confirmation = self._confirmation(len(self.releases.points) - 1, whole)
        suspects = confirmation.confirm(list(filter(whole.failed, self.answer.passed_before)))
        self._suspects = {each.test: each for each in suspects}
        self.answer.flaky += [self._flake(each) for each in suspects if not each.is_broken]
        for group in grouped([each for each in suspects if each.is_broken]):
            self.answer.breaks.append(self._break([each.test for each in group]))
        return confirmation

    def locate(self, confirmation: Confirmation) -> None:
        """Bisects each group. It may split in two, or join one that turns at the same place."""
        waiting = list(self.answer.breaks)
        while waiting:
            found = waiting.pop(0)
            self._note(f"Bisecting {found.tests[0]}")
            rest = self._locate(found, confirmation)
            if rest:
                waiting.append(self._break(rest))
                self.answer.breaks.append(waiting[-1])
            if not found.tests:
                self.answer.breaks.remove(found)
        self.answer.breaks.sort(key=lambda each: -len(each.tests))

    def find_safe(self) -> None:
        """Runs the whole suite on the release before the earliest break, and lower if it fails."""
        answer, points = self.answer, self.releases.points
        point = min((boundary.good for _, boundary, _ in self._located), default=0)
        unsteady = {flake.test for flake in answer.flaky}
        while point and len(answer.refuted) < MAX_WHOLE_RUNS:
            self._note(f"Running the suite on jax {points[point].name}, to confirm it")
            whole = self.releases.suite.run(self.releases.setup(point))
            answer.whole_runs += 1
            lacking = [test for test in answer.passed_before if not whole.passed(test)]
            suspects = self._confirmation(point, whole).confirm(list(filter(whole.failed, lacking)))
            unsteady |= {
                each.test for each in suspects if not each.is_broken and not all(each.after)
            }
            lacking = [test for test in lacking if test not in unsteady]
            if not lacking:
                break
            answer.refuted.append(points[point].name)
            context = next((each.context for each in suspects if each.test == lacking[0]), ())
            point = self.releases.bisect(lacking[0], context, point, (), skips_fail=True)[0]
        # With the tries used up, only the old side is known to pass.
        is_confirmed = len(answer.refuted) < MAX_WHOLE_RUNS
        answer.newest_safe = points[point if is_confirmed else 0].name

    def _locate(self, found: Break, confirmation: Confirmation) -> list[str]:
        """Gives the tests that it takes out of the break, since they have another cause."""
        releases, test, context = self.releases, found.tests[0], tuple(found.after)
        last = len(releases.points) - 1
        # So far it has run only together with others that fail.
        if found.tests[1:] and not releases.run(last, [test], context).failed(test):
            return self._reconsider(found, confirmation)
        fate = found.error.fate
        hints = [*self._boundaries, *releases.named(fate.removed_in if fate else "")]
        good, bad = releases.bisect(test, context, last, hints)
        sample = [each.test for each in sample_of([self._suspects[t] for t in found.tests])]
        boundary = releases.boundary(good, bad, sample, context)
        if not boundary.turns(test) and sample[1:]:
            boundary = releases.boundary(good, bad, [test], context)
        if not boundary.turns(test):
            # Its runs disagree on where it begins, so it may have come this far by luck.
            suspect = self._suspects[test]
            if not context:
                confirmation.look_closer([suspect])
            return self._isolate(found, suspect)
        kind = self._kind(boundary, test)
        alike = [each for each in sample if self._kind(boundary, each) == kind]
        # The answer gets it only when it is whole, so that a stop leaves no half-made claim.
        located = self._located_at(found, boundary)
        alike = Diagnosis(releases, self.setups, self.names, located, boundary, alike).make()
        # A sample that splits does not speak for the tests that were not run.
        located.tests, located.checked = found.tests if alike == sample else alike, len(alike)
        taken = set(located.tests)
        rest = [each for each in found.tests if each not in taken]
        # One setting that mends them all shows more than their errors do.
        sameness = (located.restoring and located.restoring.variable) or kind
        self._join(
            located, boundary, (good, bad, located.cause, located.package, sameness, context)
        )
        found.tests = []
        return rest

    def _reconsider(self, found: Break, confirmation: Confirmation) -> list[str]:
        """For a break whose first test passes when it runs alone."""
        suspect = self._suspects[found.tests[0]]
        suspect.after.append(False)
        confirmation.look_closer([suspect])
        rest = self._isolate(found, suspect)
        if found.tests:
            self._locate(found, confirmation)
        return rest

    def _isolate(self, found: Break, suspect: Suspect) -> list[str]:
        """Narrows the break to its first test, or to none if that is a flake. Gives the others."""
        rest, found.tests = found.tests[1:], []
        if suspect.is_broken:
            found.tests, found.after = [suspect.test], list(suspect.context)
        else:
            self.answer.flaky.append(self._flake(suspect))
        return rest

    def _located_at(self, found: Break, boundary: Boundary) -> Break:
        points, test = self.releases.points, found.tests[0]
        failure, on_target = boundary.bad_run.of(test), self._suspects[test].failure
        assert failure
        self._boundaries[boundary.bad] = None
        return replace(
            found,
            last_good=points[boundary.good].name,
            first_bad=points[boundary.bad].name,
            untested=[point.name for point in points[boundary.good + 1 : boundary.bad]],
            error=self._error(failure, boundary.bad),
            later=[] if likeness(on_target) == likeness(failure) else [self._error(on_target)],
        )

    def _join(self, found: Break, boundary: Boundary, key: Hashable) -> None:
        """Tests that fail differently on the target may have begun to fail for one reason."""
        twin = next((other for other, _, its in self._located if its == key), None)
        if twin is None:
            self._located.append((found, boundary, key))
            self.answer.breaks.append(found)
            return
        twin.tests = [*twin.tests, *found.tests]
        twin.checked += found.checked
        if twin.restoring and found.restoring and not found.restoring.holds_on_target:
            twin.restoring = found.restoring
        if twin.mended_by != found.mended_by:
            twin.mended_by = None
        known = {error.line for error in twin.later}
        twin.later += [error for error in found.later if error.line not in known]

    @staticmethod
    def _kind(boundary: Boundary, test: str) -> Hashable:
        """How a test fails at the boundary; None if it does not turn there."""
        failure = boundary.bad_run.of(test)
        return likeness(failure) if failure and boundary.turns(test) else None

    def _break(self, tests: list[str]) -> Break:
        suspect = self._suspects[tests[0]]
        file, _, name = suspect.test.partition("::")
        example = f"{os.path.normpath(os.path.join(self.baseline.rootdir, file))}::{name}"
        return Break(tests, self._error(suspect.failure), example, after=list(suspect.context))

    def _flake(self, suspect: Suspect) -> Flake:
        before, after = ((sum(runs), len(runs)) for runs in (suspect.before, suspect.after))
        error = self._error(suspect.failure)
        return Flake(suspect.test, error, before, after, suspect.is_order_effect)

    def _error(self, failure: Result, point: int = -1) -> Error:
        return error_of(failure.outcome, self.names, self.releases.points[point].release.version)

    def _confirmation(self, point: int, whole: SuiteRun) -> Confirmation:
        releases = self.releases
        sides = releases.setup(0), releases.setup(point)
        return Confirmation(releases.suite, *sides, self.baseline, whole)

    def _note(self, sentence: str) -> None:
        self.releases.suite.session.observer.note(sentence)
