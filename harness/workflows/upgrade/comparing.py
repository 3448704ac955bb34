"""The suite on both sides, and then only what differs."""

from harness.expectations.libraries.jax_names import JaxNames
from harness.workflows.upgrade.breaks import Investigation
from harness.workflows.upgrade.confirming import slowdowns
from harness.workflows.upgrade.errors import deprecations_of, error_of
from harness.workflows.upgrade.journal import SuiteRun
from harness.workflows.upgrade.locating import Releases
from harness.workflows.upgrade.model import NotRun, Upgrade, Verdict, WhyNotRun
from harness.workflows.upgrade.setups import Setups


def compare(releases: Releases, setups: Setups, names: JaxNames, answer: Upgrade) -> None:
    """Fills in the answer step by step, so that a stop leaves all that was found."""
    suite, points = releases.suite, releases.points
    old, new = releases.setup(0), releases.setup(len(points) - 1)
    note = suite.session.observer.note
    note(f"Running the suite on jax {answer.old}")
    before = after = suite.run(old)
    answer.whole_runs = 1
    results = {**before.unloaded, **before.results}
    answer.passed_before = [test for test in before.collected if before.passed(test)]
    answer.skipped = sum(not result.outcome.ran for result in results.values())
    answer.already_failing = {
        test: error_of(result.outcome, names, answer.old)
        for test, result in sorted(results.items())
        if result.failed
    }
    if not answer.passed_before:
        return
    answer.not_run = [NotRun(test, WhyNotRun.UNREACHED) for test in answer.passed_before]
    if len(points) > 1:
        note(f"{len(answer.passed_before):,} passed. Running the suite on jax {answer.new}")
        after = suite.run(new)
        answer.whole_runs = 2
    answer.is_compared = True
    answer.passed_after = sum(map(after.passed, answer.passed_before))
    answer.mended = list(filter(after.passed, answer.already_failing))
    answer.deprecations = deprecations_of(after, before, names, points[-1].release.version)
    # A test that the old side never reached might have passed.
    unreached = [NotRun(t, WhyNotRun.UNREACHED) for t in before.collected if t not in results]
    lacking = [_not_run(test, after) for test in answer.passed_before if not after.passed(test)]
    answer.not_run = [*lacking, *unreached]
    investigation = Investigation(releases, setups, names, answer, before)
    if failed := sum(each.why is WhyNotRun.UNCONFIRMED for each in lacking):
        note(f"{failed:,} of them failed. Running those again on both sides")
    confirmation = investigation.confirm(after)
    answer.not_run = [each for each in answer.not_run if each.why is not WhyNotRun.UNCONFIRMED]
    investigation.locate(confirmation)
    if answer.breaks:
        investigation.find_safe()
    elif answer.verdict is Verdict.SAFE:
        answer.newest_safe = answer.new
    answer.slower = slowdowns(suite, old, new, before, after)


def _not_run(test: str, run: SuiteRun) -> NotRun:
    result = run.of(test)
    if result and result.failed:
        return NotRun(test, WhyNotRun.UNCONFIRMED)
    if result:
        return NotRun(test, WhyNotRun.SKIPPED, result.outcome.message)
    return NotRun(test, WhyNotRun.UNREACHED if test in run.collected else WhyNotRun.ABSENT)
