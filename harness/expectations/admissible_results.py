"""Which results count as evidence. Every writer of rules asks here, so that they all agree."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from harness.basics.errors import InputError
from harness.basics.patterns import is_found
from harness.corpus.case import Case, Role, Scenario, Signature
from harness.corpus.fields import Fields, parse_requirement
from harness.corpus.requirements import name_of
from harness.corpus.scenarios import read_rule
from harness.expectations.observation import Observation
from harness.results.model import Result
from harness.verdict.judging import expected_signature
from harness.verdict.status import Status


class Flaw(Enum):
    """Why a result that ran is no evidence."""

    # It ran with an option that no `when` can say.
    OVERRIDE = auto()
    MISSING_IMPORT = auto()
    FAILS_WHILE_LOADING = auto()
    CONTROL_CANNOT_LOAD = auto()
    NO_SIGNATURE = auto()
    # Another column with the same release numbers ended otherwise.
    SAME_VERSIONS = auto()


@dataclass(frozen=True)
class Rejection:
    result: Result
    flaw: Flaw
    # The control, or the other column's result, that the flaw is about.
    other: Result | None = None
    override: tuple[str, str] = ("", "")


def gather(
    case: Case, scenario: Scenario, results: Sequence[Result], claimed: Collection[str] = ()
) -> tuple[list[Observation], list[Rejection]]:
    """The evidence on a scenario among a case's results, and the news that is none.

    `claimed` names the exceptions that the bug's report shows.
    """
    admitted: list[tuple[Result, Observation]] = []
    rejections = []
    for result in results:
        if result.scenario != scenario.name or not result.status.is_evidence or result.unstable:
            continue
        rejection = rejection_of(case, result, results, claimed)
        if rejection is None:
            admitted.append((result, _observation(scenario, result)))
        elif result.news:
            rejections.append(rejection)
    usable = []
    for result, seen in admitted:
        unlike = (r for r, other in admitted if result.news and other.signatures != seen.signatures)
        if twin := next((other for other in unlike if other.where.resembles(seen.where)), None):
            rejections.append(Rejection(result, Flaw.SAME_VERSIONS, twin))
        else:
            usable.append(seen)
    return usable, rejections


def rejection_of(
    case: Case, result: Result, results: Sequence[Result], claimed: Collection[str] = ()
) -> Rejection | None:
    """Why a result that ran is no evidence; None where nothing is wrong."""
    for override in result.overrides or ():
        if _axis_of(*override) not in {"python", *axes_of(case)}:
            return Rejection(result, Flaw.OVERRIDE, override=override)
    if flaw := _flaw_in_loading(result, claimed):
        return Rejection(result, flaw)
    for other in results:
        is_beside = other.role is Role.CONTROL and other.where == result.where
        if is_beside and _flaw_in_loading(other, claimed):
            return Rejection(result, Flaw.CONTROL_CANNOT_LOAD, other)
    if result.news and result.status.is_failure and not signature_from(result.signature):
        return Rejection(result, Flaw.NO_SIGNATURE)
    return None


def signature_from(table: Mapping[str, object] | None) -> Signature | None:
    """A result's recorded signature, if a header could hold it."""
    try:
        return read_rule(Fields(table, Path(), lambda keys: 0)).signature
    except InputError:
        return None


def is_told_by_versions(result: Result) -> bool:
    """Whether release numbers say what ran: no branch, nightly, local path or variable did."""
    is_release = ".dev" not in " ".join(result.packages.values()) and not result.unstable
    return is_release and not result.commits and all(_axis_of(*o) for o in result.overrides or ())


def axes_of(case: Case) -> list[str]:
    """The packages that the case names anywhere, and so that its environments always have."""
    own = [requirement for column in case.columns for requirement in column.requirements]
    listed = map(name_of, (*case.reported, *own, *case.dependencies))
    names = dict.fromkeys(["jax", "jaxlib", *listed, *sorted(case.packages_in_conditions)])
    return [name for name in names if name != "python"]


def _flaw_in_loading(result: Result, claimed: Collection[str]) -> Flaw | None:
    # A failure that has one of the scenario's own signatures is the bug, whatever its kind.
    if result.status is not Status.FAILED:
        return None
    raised = (result.signature or {}).get("raises")
    if raised == "ModuleNotFoundError" or (raised == "ImportError" and raised not in claimed):
        return Flaw.MISSING_IMPORT
    return None if result.started else Flaw.FAILS_WHILE_LOADING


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


def _observation(scenario: Scenario, result: Result) -> Observation:
    signature = _signature(scenario, result)
    return Observation(
        result.where,
        statuses={scenario.name: result.status},
        signatures={scenario.name: signature} if signature else {},
        column=result.column,
        held=frozenset(_axis_of(*override) for override in result.overrides or ()),
    )


def _signature(scenario: Scenario, result: Result) -> Signature | None:
    """The scenario's own signature where one matched, since its author may have narrowed it."""
    if result.status is Status.PASSED:
        return None
    expected = expected_signature(scenario, result.where)
    if not result.news:
        return expected
    observed = signature_from(result.signature)
    if result.status is not Status.REPRODUCED or observed is None:
        return observed
    if result.matched is None:
        others = {rule.signature for rule in scenario.known_failures if rule.signature != expected}
        own = _likely_matched(others, observed, result)
    else:
        own = set(map(Signature.from_table, result.matched))
    return own.pop() if len(own) == 1 else observed


def _likely_matched(own: set[Signature], observed: Signature, result: Result) -> set[Signature]:
    """For a file from before `Result.matched`: rules out by its texts, until one is left."""
    text = f"{result.detail.partition(': ')[2]}\n{result.output}"

    def is_same_kind(each: Signature) -> bool:
        if each.exit is not None:
            return each.exit == observed.exit or observed.raises == ("SystemExit",)
        return observed.hangs if each.hangs else bool({*each.names} & {*observed.names})

    for fits in (
        is_same_kind,
        lambda each: is_found(each.match, text),
        lambda each: "(" in each.via or is_found(each.via.partition(":")[0], text),
    ):
        if len(own) > 1:
            own = set(filter(fits, own))
    return own
