"""Which results count as evidence. Every writer of rules asks here, so that they all agree."""

import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.patterns import is_found
from harness.corpus.case import Case, Role, Rule, Scenario
from harness.corpus.conditions import ALWAYS, THIS_SYSTEM, Coordinates, System
from harness.corpus.fields import Fields, parse_requirement
from harness.corpus.requirements import name_of
from harness.corpus.scenarios import read_scenarios
from harness.expectations.rule_writing.bounds import Point
from harness.expectations.rule_writing.version_ranges import Range, Region
from harness.results.model import Result
from harness.verdict.judging import expected_failure
from harness.verdict.status import Status

_OVERRIDE = re.compile("--env|--with")
_IMPORT_ERRORS = ("ModuleNotFoundError", "ImportError")


@dataclass(frozen=True, eq=False)
class Sighting:
    """One scenario seen to pass, or to fail with a signature, in one environment."""

    facts: Coordinates
    # None for a pass.
    signature: Rule | None
    column: str = ""
    # All that it speaks of: a run under `--python 3.13` says nothing of other Pythons.
    scope: Region = field(default_factory=Region)

    @cached_property
    def point(self) -> Point:
        return Point.of(self.facts)

    def contradicts(self, scenario: Scenario) -> bool:
        return self.signature != signature_in(expected_failure(scenario, self.facts))


def signature_in(rule: Rule | None) -> Rule | None:
    return rule and replace(rule, when=ALWAYS)


def rule_from(signature: object) -> Rule | None:
    """A recorded signature as a rule, if a header could hold it."""
    table = Fields({"role": "bug", "known_failures": [signature]}, Path(), lambda keys: 0)
    try:
        return read_scenarios({"": table})[0].known_failures[0]
    except InputError:
        return None


def facts_of(result: Result) -> Coordinates:
    system = System(result.platform, result.machine) if result.platform else THIS_SYSTEM
    return Coordinates(result.packages, result.python, result.backend, system)


def gather(
    case: Case, scenario: Scenario, results: Sequence[Result], claimed: Collection[str] = ()
) -> tuple[list[Sighting], list[str]]:
    """The evidence among a case's results, and a sentence for each piece of news that is none.

    `claimed` names the exceptions that the bug's report shows.
    """
    found: list[tuple[Result, Sighting]] = []
    problems = []
    for result in results:
        if result.scenario != scenario.name or not _shows_something(result):
            continue
        if flaw := flaw_in(case, result, results, claimed):
            problems += [f"{_cell(result)} {flaw}."] if result.news else []
        else:
            signature, scope = _signature(scenario, result), _scope(result)
            found.append((result, Sighting(facts_of(result), signature, result.column, scope)))
    usable = []
    for result, one in found:
        others = (other for _, other in found if result.news and other.signature != one.signature)
        if twin := next((other for other in others if other.point.resembles(one.point)), None):
            problems.append(
                f"{_cell(result)} differs from {twin.column} with the same release "
                "numbers, so no `when` tells them apart; if it is flaky, give it `repeat`."
            )
        else:
            usable.append(one)
    return usable, problems


def flaw_in(
    case: Case, result: Result, results: Sequence[Result], claimed: Collection[str] = ()
) -> str:
    """Why a result that ran is no evidence, and the remedy. Empty where nothing is wrong."""
    for flag, value in _overrides(result):
        if _axis_of(flag, value) not in {"python", *axes_of(case)}:
            shown = value.partition("=")[0] if flag == "--env" else value
            return (
                f"ran with {flag} {shown}, which no `when` can say; "
                "put that in the header, or run without it"
            )
    if flaw := _did_not_load(result, claimed):
        return flaw
    for other in results:
        is_beside = other.role is Role.CONTROL and facts_of(other) == facts_of(result)
        if is_beside and _did_not_load(other, claimed):
            return f"has a control that cannot load ({other.detail}); mend {other.scenario}"
    if result.news and result.status is not Status.PASSED and not rule_from(result.signature):
        return (
            f"has no signature ({result.detail}); "
            "give it more time or memory, or exclude it with `requires`"
        )
    return ""


def is_told_by_versions(result: Result) -> bool:
    """Whether release numbers say what ran: no branch, nightly, local path or variable did."""
    is_release = ".dev" not in " ".join(result.packages.values()) and not result.unstable
    overrides = _overrides(result) if _OVERRIDE.search(result.command) else []
    return is_release and not result.commits and all(_axis_of(*each) for each in overrides)


def axes_of(case: Case) -> list[str]:
    """The packages that the case names anywhere, and so that its environments always have."""
    own = [requirement for column in case.columns for requirement in column.requirements]
    whens = [w for s in case.scenarios for w in (s.requires, *(r.when for r in s.known_failures))]
    named = sorted({name for when in whens for name in when.packages})
    listed = map(name_of, (*case.reported, *own, *case.dependencies))
    return [name for name in dict.fromkeys(["jax", "jaxlib", *listed, *named]) if name != "python"]


def _shows_something(result: Result) -> bool:
    return result.status.ran and result.status is not Status.MASKED and not result.unstable


def _did_not_load(result: Result, claimed: Collection[str]) -> str:
    """A failure that has one of the scenario's own signatures is the bug, whatever its kind."""
    if result.status is not Status.FAILED:
        return ""
    raised = result.detail.partition(":")[0]
    if raised in _IMPORT_ERRORS and (raised != "ImportError" or raised not in claimed):
        return (
            f"only misses an import ({result.detail}); "
            "add the package to `dependencies`, or exclude it with `requires`"
        )
    if not result.started:
        return f"fails before it starts ({result.detail}); move that code into the scenario"
    return ""


def _overrides(result: Result) -> list[tuple[str, str]]:
    """The command that repeats a result is the record of the flags that changed its run."""
    try:
        words = shlex.split(result.command)
    except ValueError:
        return [("an unreadable command", "")]
    return [pair for pair in pairwise(words) if pair[0] in ("--env", "--with", "--python")]


def _axis_of(flag: str, value: str) -> str:
    """The name by which a `when` can speak of an override; empty where it cannot."""
    if flag == "--python":
        return "python"
    if flag != "--with" or "/" in value or os.path.exists(value) or value.endswith(".whl"):
        return ""
    try:
        return name_of(parse_requirement(value))
    except ValueError:
        return ""


def _scope(result: Result) -> Region:
    versions = Point.of(facts_of(result)).versions
    axes = sorted({_axis_of(*override) for override in _overrides(result)} & set(versions))
    return Region({axis: Range.exactly(versions[axis]) for axis in axes})


def _cell(result: Result) -> str:
    return f"{result.scenario} on {result.column} ({result.backend})"


def _signature(scenario: Scenario, result: Result) -> Rule | None:
    """The scenario's own signature where one matched, since its author may have narrowed it."""
    if result.status is Status.PASSED:
        return None
    expected = signature_in(expected_failure(scenario, facts_of(result)))
    if not result.news:
        return expected
    observed = rule_from(result.signature)
    if result.status is not Status.REPRODUCED or observed is None:
        return observed
    own = dict.fromkeys(replace(rule, when=ALWAYS) for rule in scenario.known_failures)
    # A result keeps only part of the message and frames, so rule out until one is left.
    text = f"{result.detail.partition(': ')[2]}\n{result.output}"
    candidates = [rule for rule in own if rule != expected]
    for fits in (
        lambda rule: _is_same_kind(rule, observed),
        lambda rule: is_found(rule.match, text),
        lambda rule: is_found(rule.via.partition(":")[0] if "(" not in rule.via else "", text),
    ):
        candidates = list(filter(fits, candidates)) if len(candidates) > 1 else candidates
    return candidates[0] if len(candidates) == 1 else observed


def _is_same_kind(rule: Rule, observed: Rule) -> bool:
    if rule.exit is not None:
        return rule.exit == observed.exit or observed.raises == ("SystemExit",)
    names = {name.rpartition(".")[2] for name in (*rule.raises, *rule.signal)}
    return observed.hangs if rule.hangs else bool(names & {*observed.raises, *observed.signal})
