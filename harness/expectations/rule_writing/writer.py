"""The one writer of expectations: results go in, and a case's rules and evidence come out.

`add`, `accept` and `bisect --write` all call `revise`, so the same results give the same rules.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from packaging.version import Version

from harness.basics.files import write_atomically
from harness.corpus.case import Case, Rule
from harness.corpus.editing.known_failures import replace_known_failures
from harness.expectations.admissible_results import Rejection, gather, rejection_of, signature_from
from harness.expectations.evidence import Evidence, evidence_path, format_evidence, read_evidence
from harness.expectations.rule_writing.revision import Survey, revised_rules
from harness.results.model import Result
from harness.verdict.status import Status


@dataclass(frozen=True)
class Revision:
    """What some results mean for one case. Nothing is written until `save`."""

    case: Case
    # The whole new `known_failures` of each scenario whose rules change.
    rules: Mapping[str, Sequence[Rule]] = field(default_factory=dict)
    # None where the results add nothing to what is kept.
    evidence: Evidence | None = None
    # The news that is no evidence.
    rejections: Sequence[Rejection] = ()
    # Whether any result was evidence.
    is_founded: bool = False

    def diff(self) -> str:
        return replace_known_failures(self.case.path, self.rules, dry_run=True)

    def save(self) -> Path | None:
        """Writes the rules and the evidence. Gives the evidence file, if that was written."""
        if self.rules:
            replace_known_failures(self.case.path, self.rules)
        path = evidence_path(self.case) if self.evidence else None
        if path and self.evidence:
            write_atomically(path, format_evidence(self.case, self.evidence))
        return path


def revise(
    case: Case,
    results: Sequence[Result],
    survey: Survey,
    *,
    only: Collection[str] | None = None,
    unreleased: Collection[str] = (),
    claimed: Collection[str] = (),
) -> Revision:
    """What a case's results, judged against its present rules, change in its rules and evidence.

    `only` names the scenarios whose rules may change; by default all.
    `unreleased` names the columns that may hold other code than their version numbers say. Rules
    follow them, but they are not kept as evidence of a release.
    `claimed` names the exceptions that the bug's report shows.
    """
    kept = read_evidence(case)
    survey = replace(survey, oldest_tried=_oldest(results, survey.oldest_tried))
    rules, rejections, is_founded = {}, [], False
    for scenario in (s for s in case.scenarios if only is None or s.name in only):
        observations, left = gather(case, scenario, results, claimed)
        rejections += left
        is_founded |= bool(observations)
        earlier = list(kept.for_rules(scenario, survey.anchor))
        new = revised_rules(case, scenario, observations, survey, earlier)
        if tuple(new) != scenario.known_failures:
            rules[scenario.name] = new
    lasting = [
        _judged_again(result, rules.get(result.scenario, ()))
        for result in results
        if result.status.ran and result.python and not result.unstable
        if not result.commits and result.column not in unreleased
        if not rejection_of(case, result, results, claimed)
    ]
    evidence = kept.with_results(case, lasting, survey.anchor)
    is_new = evidence != kept and evidence_path(case) is not None
    return Revision(case, rules, evidence if is_new else None, rejections, is_founded)


def _judged_again(result: Result, rules: Sequence[Rule]) -> Result:
    """A failure that the new rules name is `reproduced` from now on."""
    is_named = signature_from(result.signature) in [rule.signature for rule in rules]
    is_new = result.status is Status.FAILED and is_named
    return replace(result, status=Status.REPRODUCED) if is_new else result


def _oldest(results: Sequence[Result], known: Mapping[str, Version]) -> dict[str, Version]:
    oldest = dict(known)
    for result in results:
        for name, version in result.where.versions.items():
            oldest[name] = min(oldest.get(name, version), version)
    oldest.pop("python", None)
    return oldest
