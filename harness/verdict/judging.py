"""The verdict: one scenario's outcome, its controls' outcomes and its header, to a status."""

from collections.abc import Mapping
from dataclasses import dataclass

from harness.corpus.case import Rule, Scenario, Signature
from harness.corpus.conditions import Coordinates
from harness.verdict.outcome import Ending, Outcome
from harness.verdict.signatures import matches
from harness.verdict.status import News, Status


@dataclass(frozen=True)
class Verdict:
    status: Status
    news: News | None = None
    masked_by: tuple[str, ...] = ()


def expected_failure(scenario: Scenario, where: Coordinates) -> Rule | None:
    """The scenario's first rule that holds there; None where a pass is expected."""
    return next((rule for rule in scenario.known_failures if rule.when.holds(where)), None)


def expected_signature(scenario: Scenario, where: Coordinates) -> Signature | None:
    """The signature of the rule that applies there; None where a pass is expected."""
    rule = expected_failure(scenario, where)
    return rule.signature if rule else None


def is_known(scenario: Scenario, outcome: Outcome) -> bool:
    return any(matches(rule, outcome) for rule in scenario.known_failures)


def judge(
    scenario: Scenario, outcomes: Mapping[str, Outcome], where: Coordinates, *, plain: bool = False
) -> Verdict:
    """A scenario's status and news. `outcomes` has its own and its controls', by name."""
    outcome = outcomes[scenario.name]
    if outcome.ending is Ending.ERROR:
        return Verdict(Status.ERROR)
    if outcome.ending is Ending.SKIPPED:
        return Verdict(Status.SKIPPED)
    if outcome.passed:
        status = Status.PASSED
    elif masked_by := tuple(name for name in scenario.controls if not outcomes[name].passed):
        return Verdict(Status.MASKED, masked_by=masked_by)
    else:
        status = Status.REPRODUCED if is_known(scenario, outcome) else Status.FAILED
    if plain or outcome.unstable:
        return Verdict(status)
    return Verdict(status, _news(outcome, expected_failure(scenario, where)))


def _news(outcome: Outcome, expected: Rule | None) -> News | None:
    if expected is None:
        return None if outcome.passed else News.REGRESSED
    if outcome.passed:
        return News.FIXED
    return None if matches(expected, outcome) else News.CHANGED
