"""Finds the cases of the corpus with a leak's signature, and what is known of their workarounds."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from harness.basics.errors import InputError
from harness.corpus.case import Case, Role, Scenario
from harness.corpus.conditions import Coordinates
from harness.corpus.loading import load_case
from harness.corpus.workspace import Workspace
from harness.results.storage import recorded_results
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import matches
from harness.verdict.status import Status
from harness.workflows.explain.model import KnownCase, Workaround


@dataclass(frozen=True)
class SeenLeak:
    scenario: str
    # The ways in which the leak shows: the checker's error, and how the program itself ended.
    outcomes: tuple[Outcome, ...]
    variables: Mapping[str, str]
    is_users_own: bool


class KnownCases:
    def __init__(self, workspace: Workspace, subject: Case, where: Coordinates) -> None:
        self._workspace = workspace
        self._subject = subject
        self._where = where

    def cases_like(self, leak: SeenLeak) -> list[KnownCase]:
        return [
            KnownCase(case.id, case.issue, self._workarounds(case))
            for case in self._cases
            if any(self._fits(case, scenario, leak) for scenario in case.scenarios)
        ]

    def _fits(self, case: Case, scenario: Scenario, leak: SeenLeak) -> bool:
        rules = [
            rule
            for rule in scenario.known_failures
            if any(matches(rule, outcome) for outcome in leak.outcomes)
        ]
        if (case.id, scenario.name) != (self._subject.id, leak.scenario):
            # Every leak has the same words, so only a frame and the same trigger tell them apart.
            has_trigger = scenario.env.items() <= leak.variables.items()
            if leak.is_users_own or scenario.role is not Role.BUG or not has_trigger:
                return False
            rules = [rule for rule in rules if rule.via]
        if recorded := self._recorded.get((case.id, scenario.name)):
            return bool(rules) and Status.REPRODUCED in recorded
        return any(rule.when.holds(self._where) for rule in rules)

    def _workarounds(self, case: Case) -> list[Workaround]:
        found = []
        for scenario in case.scenarios:
            if scenario.role is Role.WORKAROUND and scenario.requires.holds(self._where):
                recorded = self._recorded.get((case.id, scenario.name), set()) - {Status.MASKED}
                is_expected_to_pass = expected_failure(scenario, self._where) is None
                works = recorded == {Status.PASSED} if recorded else is_expected_to_pass
                found.append(Workaround(scenario.name, dict(scenario.env), works, bool(recorded)))
        return found

    @cached_property
    def _cases(self) -> list[Case]:
        cases = [self._subject]
        for id, path in self._workspace.paths.items():
            # A broken case elsewhere in the corpus is no reason to withhold the explanation.
            with suppress(InputError):
                if id != self._subject.id:
                    cases.append(load_case(path))
        return cases

    @cached_property
    def _recorded(self) -> dict[tuple[str, str], set[Status]]:
        """The snapshot's statuses on this JAX release, by case and scenario."""
        recorded: dict[tuple[str, str], set[Status]] = {}
        for result in recorded_results(self._workspace.snapshot):
            if result.status.ran and result.packages.get("jax") == self._where.packages.get("jax"):
                recorded.setdefault((result.case, result.scenario), set()).add(result.status)
        return recorded
