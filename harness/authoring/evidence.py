"""What a run showed of one scenario: where it passed, and with which signature it failed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.authoring.separating import Point
from harness.corpus.case import Rule, Scenario
from harness.corpus.conditions import ALWAYS, Facts
from harness.corpus.fields import Fields
from harness.corpus.scenarios import read_scenarios
from harness.errors import InputError
from harness.results.model import Result
from harness.verdict.judging import expected_failure
from harness.verdict.status import Status


@dataclass(frozen=True, eq=False)
class Sighting:
    result: Result
    # None for a pass.
    signature: Rule | None

    @cached_property
    def facts(self) -> Facts:
        return _facts(self.result)

    @cached_property
    def point(self) -> Point:
        return Point.of(self.facts)


def signature_in(rule: Rule | None) -> Rule | None:
    return rule and replace(rule, when=ALWAYS)


def rule_from(signature: object) -> Rule | None:
    """A recorded signature as a rule, if a header could hold it."""
    table = Fields({"role": "bug", "known_failures": [signature]}, Path(), lambda keys: 0)
    try:
        return read_scenarios({"": table})[0].known_failures[0]
    except InputError:
        return None


def gather(scenario: Scenario, results: Sequence[Result]) -> tuple[list[Sighting], list[str]]:
    """The evidence, and a sentence for each piece of news that no rule can hold."""
    sightings, problems = [], []
    for result in results:
        if not result.status.ran or result.status is Status.MASKED or result.unstable:
            continue
        if result.status is Status.PASSED:
            sightings.append(Sighting(result, None))
        elif not result.news:
            expected = expected_failure(scenario, _facts(result))
            sightings.append(Sighting(result, signature_in(expected)))
        elif (signature := _signature(scenario, result)) is None:
            problems.append(
                f"{_cell(result)} has no signature ({result.detail}); "
                "give it more time or memory, or exclude it with `requires`."
            )
        elif _is_stray_import(scenario, result):
            problems.append(
                f"{_cell(result)} only misses an import ({result.detail}); "
                "add the package to `dependencies`, or exclude it with `requires`."
            )
        else:
            sightings.append(Sighting(result, signature))
    usable = []
    for one in sightings:
        others = (s for s in sightings if one.result.news and s.signature != one.signature)
        if twin := next((s for s in others if s.point.resembles(one.point)), None):
            problems.append(
                f"{_cell(one.result)} differs from {twin.result.column} with the same release "
                "numbers, so no `when` tells them apart; if it is flaky, give it `repeat`."
            )
        else:
            usable.append(one)
    return usable, problems


def _facts(result: Result) -> Facts:
    return Facts(result.packages, result.python, result.backend)


def _cell(result: Result) -> str:
    return f"{result.scenario} on {result.column} ({result.backend})"


def _is_stray_import(scenario: Scenario, result: Result) -> bool:
    is_unknown = scenario.role == "bug" and result.status is Status.FAILED
    return is_unknown and result.detail.startswith("ModuleNotFoundError")


def _signature(scenario: Scenario, result: Result) -> Rule | None:
    """The scenario's own signature where one matched, since its author may have narrowed it."""
    observed = rule_from(result.signature)
    if result.status is not Status.REPRODUCED or observed is None:
        return observed
    missed = signature_in(expected_failure(scenario, _facts(result)))
    own = dict.fromkeys(replace(rule, when=ALWAYS) for rule in scenario.known_failures)
    # A result keeps only part of the message and frames, so rule out until one is left.
    text = f"{result.detail.partition(': ')[2]}\n{result.output}"
    candidates = [rule for rule in own if rule != missed]
    for fits in (
        lambda rule: _is_same_kind(rule, observed),
        lambda rule: re.search(rule.match, text),
        lambda rule: re.search(rule.via.partition(":")[0] if "(" not in rule.via else "", text),
    ):
        candidates = list(filter(fits, candidates)) if len(candidates) > 1 else candidates
    return candidates[0] if len(candidates) == 1 else observed


def _is_same_kind(rule: Rule, observed: Rule) -> bool:
    if rule.exit is not None:
        return rule.exit == observed.exit or observed.raises == ("SystemExit",)
    names = {name.rpartition(".")[2] for name in (*rule.raises, *rule.signal)}
    return observed.hangs if rule.hangs else bool(names & {*observed.raises, *observed.signal})
