"""Finds the failure, makes sure that it is steady, shrinks its program and confirms the result."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from harness.basics.errors import HarnessError, InputError, Interrupted
from harness.basics.settings import usable_cores
from harness.corpus.case import WHOLE_FILE, Case, Role, Scenario
from harness.corpus.editing.formatting import formatted
from harness.execution.findings import Finding
from harness.plan.columns import JAX, Column
from harness.plan.jobs import Job
from harness.shrinking.analysis import lines_in
from harness.shrinking.shrinker import shrink
from harness.verdict.chance import MEASURING_RUNS
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import same_outcome
from harness.workflows.reduce import same_bug
from harness.workflows.reduce.script import as_case, script_of, standalone
from harness.workflows.shared.compare_mode import OUTPUT, TIME, Comparing
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session

STEADY_RUNS = 3
DEFAULT_BUDGET = 600.0
# As --good: look for no release on which the original passes.
NO_GOOD = "none"
MAX_LINES = 5000
# A trial that takes this many times as long as the whole program has become another one.
MAX_SLOWDOWN = 5
MIN_TIMEOUT = 20
Stop = Literal["", "budget", "interrupt"]


@dataclass(frozen=True)
class ReduceOptions:
    jax: str
    good: str = ""
    budget: float = DEFAULT_BUDGET
    comparing: Comparing = field(default_factory=Comparing)


@dataclass(frozen=True)
class Reduction:
    source: str
    signature: str
    lines_before: int
    lines_after: int
    trials: int
    # What ended it while smaller programs were left to try.
    stopped_by: Stop = ""
    keeps_own_check: bool = False
    # The release that the result was held against, and those that were tried in vain for one.
    good: str = ""
    not_good: Sequence[str] = ()

    @property
    def is_guarded(self) -> bool:
        """Whether more than its message speaks against its being a plain mistake."""
        return bool(self.good) or self.keeps_own_check


class _OutOfBudget(Exception):
    pass


def reduce(session: Session, case: Case, options: ReduceOptions) -> Reduction:
    """Shrinks the case's first failing scenario. If stopped, it gives the best so far."""
    seeks_good = not options.good
    if options.good.lower() == NO_GOOD:
        options = replace(options, good="")
    if options.comparing.by and not options.good:
        raise InputError("--compare needs a release to compare with; name one with --good.")
    if lines_in(case.source) > MAX_LINES:
        raise InputError(f"{case.path}: has over {MAX_LINES:,} lines of code; cut some first.")
    deadline = time.monotonic() + options.budget
    versions = filter(None, (options.jax, options.good))
    columns = [session.columns.one_from_flag(version, [case]) for version in versions]
    jobs = with_tests(session, [session.planner.job(case, column) for column in columns])
    trials = _Trials(session, jobs, _failing_scenario(session, jobs[0], options), options)
    bad = trials.steady_runs()
    not_good = trials.seek_good(deadline) if seeks_good else []
    bug, found = trials.bug_of(bad), [trials.script]
    stopped_by: Stop = ""

    def first_showing(sources: Sequence[str]) -> str | None:
        if time.monotonic() > deadline:
            raise _OutOfBudget
        return trials.first_showing(bug, sources)

    # Trials that are timed must not compete.
    at_once = 1 if options.comparing.by == TIME else session.options.workers or usable_cores()
    # A test's script holds its conftest.py and helpers too.
    fewest = original = lines_in(formatted(trials.script) if case.search_path else case.source)
    try:
        for better in shrink(trials.script, first_showing, at_once):
            found.append(better)
            if (now := lines_in(formatted(better))) < fewest:
                fewest = now
                session.observer.note(f"{now} lines after {trials.count} trials")
    except _OutOfBudget:
        stopped_by = "budget"
    except Interrupted:
        stopped_by = "interrupt"
        # The best so far still needs its header, and its last runs.
        session.supervisor.stop.clear()
    source = trials.confirmed(bug, found)
    lines = original, lines_in(source)
    return Reduction(
        source,
        bug.signature,
        *lines,
        trials.count,
        stopped_by,
        bug.is_own_check,
        trials.good_release,
        not_good,
    )


def _failing_scenario(session: Session, job: Job, options: ReduceOptions) -> Scenario:
    scenarios = [each for each in job.case.scenarios if each.role is not Role.CONTROL]
    if len(scenarios) == 1 or (scenarios and options.comparing.by):
        return scenarios[0]
    [finding] = session.run([job])
    for scenario in scenarios:
        outcome = finding.outcomes[scenario.name]
        if outcome.ran and not outcome.passed:
            session.observer.note(f"Reducing {scenario.name}, the first that fails.")
            return scenario
    raise HarnessError(f"{job.case.path}: nothing in it fails on {options.jax}; name another --jax")


def _nearby_releases(session: Session, bad: Finding) -> list[str]:
    """The two beside the release with the bug, the newest, and the last of the series before.

    The nearest come first, since the less else differs, the less a reduction can slide to.
    """
    case, version = bad.job.case, bad.where.versions.get(JAX)
    if version is None or case.columns or not case.dependencies:
        return []
    try:
        releases = [each for each in session.environments.releases(JAX) if each.is_regular]
    except HarnessError:
        return []
    older = [each for each in releases if each.number < version]
    newer = [each for each in releases if each.number > version]
    earlier_series = [each for each in older if each.number.release[:2] < version.release[:2]]
    nearby = (*older[-1:], *newer[:1], *newer[-1:], *earlier_series[-1:])
    return list(dict.fromkeys(each.version for each in nearby))


class _Trials:
    """Runs programs in place of the file's own, each in a new interpreter."""

    def __init__(
        self, session: Session, jobs: Sequence[Job], scenario: Scenario, options: ReduceOptions
    ) -> None:
        self._session, self._scenario, self._options = session, scenario, options
        self._bad, self._good = jobs[0], jobs[1] if jobs[1:] else None
        self._timeout = scenario.timeout
        self._finding = Finding(self._bad)
        self.script = script_of(self._bad.case, scenario)
        self.count = 0

    @property
    def good_release(self) -> str:
        """The release of JAX on which every trial must pass; empty without one."""
        if self._good is None:
            return ""
        return self._good.request.jax if self._good.request else self._good.column.name

    def steady_runs(self) -> list[Outcome]:
        """Runs of the original that all end alike. One that fails only sometimes is refused."""
        path = self._bad.case.path
        bad = self._ran(self._bad, STEADY_RUNS)
        # A few passes do not show that it never fails, and a rate takes more runs too.
        if any(each.passed for each in bad) and not self._options.comparing.by:
            bad += self._ran(self._bad, MEASURING_RUNS - STEADY_RUNS)
        if not all(same_outcome(bad[0], each) and each.passed == bad[0].passed for each in bad):
            endings = Counter(each.detail or "a pass" for each in bad).most_common(4)
            rates = "; ".join(f"{ending} in {n} of {len(bad)} runs" for ending, n in endings)
            raise HarnessError(f"{path}: does not fail steadily ({rates}); make it do so first")
        if bad[0].passed and not self._options.comparing.by:
            raise HarnessError(
                f"{path}: does not fail on {self._options.jax} in {len(bad)} runs; "
                "name a release with the bug in --jax"
            )
        self._check_script(bad[0])
        return bad

    def seek_good(self, deadline: float) -> list[str]:
        """Takes a nearby release where the original passes as --good. Gives those that failed."""
        tried, case = [], self._bad.case
        for release in _nearby_releases(self._session, self._finding):
            if time.monotonic() > deadline:
                break
            self._session.observer.note(f"Looking for a release on which it passes: jax {release}")
            job = self._session.planner.job(case, Column.of(JAX, release))
            if all(self._run(job, [self.script], again=True)[0].passed for _ in range(2)):
                self._good = job
                break
            tried.append(release)
        return tried

    def bug_of(self, bad: list[Outcome]) -> same_bug.Bug:
        """What a smaller program must keep, from the original's runs on both releases."""
        path, options = self._bad.case.path, self._options
        good = self._ran(self._good, 2) if self._good else []
        if failed := next((each for each in good if not each.passed), None):
            raise HarnessError(
                f"{path}: fails on {self.good_release} ({failed.detail}); name another --good"
            )
        if bad[0].ending is not Ending.TIMEOUT:
            slowest = max(each.duration for each in (*bad, *good))
            # In coarse steps, since the cache keeps a trial under its timeout too.
            steps = max(math.ceil(math.log(MAX_SLOWDOWN * slowest / MIN_TIMEOUT, 3)), 0)
            self._timeout = min(MIN_TIMEOUT * 3**steps, self._timeout)
        if not bad[0].passed:
            return same_bug.failure(bad, self.script, path.name, bool(good))
        if options.comparing.by == OUTPUT and (bug := same_bug.other_output(bad, good)):
            return bug
        slow = same_bug.slowdown(options.comparing)
        if options.comparing.is_by_amount and all(slow.differs(b, g) for b in bad for g in good):
            return slow
        raise HarnessError(
            f"{path}: is as on {options.good} on {options.jax}; "
            "name a release with the bug in --jax"
        )

    def first_showing(
        self, bug: same_bug.Bug, sources: Sequence[str], again: bool = False
    ) -> str | None:
        """Unless run `again`, a trial may come from the cache, which lets a reduction resume."""
        again = again or self._options.comparing.by == TIME
        allowed = list(filter(bug.allows, sources))
        for source, bad in zip(allowed, self._run(self._bad, allowed, again), strict=True):
            if bug.fits(bad) and (
                not self._good or bug.differs(bad, *self._run(self._good, [source], again))
            ):
                return source
        return None

    def confirmed(self, bug: same_bug.Bug, found: Sequence[str]) -> str:
        """The smallest that shows the bug twice more, in the very form that is handed over."""
        for source in dict.fromkeys([*found[:-6:-1], found[len(found) // 2], found[0]]):
            text = standalone(self._session, replace(self._finding, job=self._bad), source)
            loose = replace(bug, allows=lambda source: True)
            if all(self.first_showing(loose, [text], again=True) for _ in range(2)):
                return text
        raise HarnessError(f"{self._bad.case.path}: does not fail steadily; make it do so first")

    def _check_script(self, outcome: Outcome) -> None:
        path, name = self._bad.case.path, self._scenario.name
        if outcome.name in ("ModuleNotFoundError", "FileNotFoundError"):
            raise HarnessError(
                f"{path}: only lacks something ({outcome.detail}); "
                "add a package with --with, or let it see your files with --no-confine"
            )
        if name != WHOLE_FILE:
            [own] = self._session.run([self._bad.only([name])])
            tested = own.outcomes[name]
            # pytest adds its own words to the message of an assert.
            is_reworded = (
                tested.name == outcome.name == "AssertionError"
                and tested.message.startswith(outcome.message)
            )
            if not (is_reworded or same_outcome(tested, outcome)):
                raise HarnessError(
                    f"{path}: {name} ends otherwise when it is simply called "
                    f"({outcome.detail or 'a pass'}); put what pytest gives it into the test itself"
                )

    def _ran(self, job: Job, times: int) -> list[Outcome]:
        outcomes = self._run(job, [self.script] * times, again=True)
        if idle := next((each for each in outcomes if not each.ran), None):
            raise HarnessError(f"{job.case.path}: could not run ({idle.detail})")
        return outcomes

    def _run(self, job: Job, sources: Sequence[str], again: bool) -> list[Outcome]:
        cases = (as_case(job.case, self._scenario, text, self._timeout) for text in sources)
        is_alone = self._session.supervisor.confines or not job.case.plain
        trials = [replace(job, case=case, is_self_contained=is_alone) for case in cases]
        findings = self._session.run(trials, again=again)
        self.count += len(findings)
        if findings and job is self._bad:
            self._finding = findings[0]
        return [finding.outcomes[WHOLE_FILE] for finding in findings]
