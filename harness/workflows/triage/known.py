"""Holds a report against the corpus: which cases fail as it does, and where they would."""

from collections.abc import Sequence
from pathlib import Path

from harness.corpus.case import Case, Role, Rule
from harness.corpus.requirements import versions_of
from harness.execution.findings import Finding
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import matches
from harness.workflows.audit.usage import find_usage

MAX_SUSPECTED_RELEASES = 3
_EVERYWHERE = {"jax.jit", "jax.grad", "jax.vmap", "jax.numpy.array", "jax.numpy.asarray"}


def shared_apis(program: Path, cases: Sequence[Case]) -> set[str]:
    """The cases' APIs that the program names, without those that nearly every program does."""
    apis = {api for case in cases for api in case.apis} - _EVERYWHERE
    return {use.api for use in find_usage(program, apis).uses}


def fails_alike(case: Case, outcome: Outcome, finding: Finding) -> bool:
    """Whether the case expects this very failure on the finding's versions."""
    # A bare crash or hang looks like every other.
    return any((r.match or r.via) and matches(r, outcome) for r in _rules(case, finding))


def gives_a_wrong_value(case: Case, finding: Finding) -> bool:
    return any("AssertionError" in rule.raises for rule in _rules(case, finding))


def suspected_releases(program: Path, cases: Sequence[Case]) -> list[str]:
    """Where the cases that share the most APIs with the program were reported."""
    used = shared_apis(program, cases)
    near = sorted(cases, key=lambda case: -len(used & set(case.apis)))
    releases = [versions_of(case.reported).get("jax") for case in near if used & set(case.apis)]
    return list(dict.fromkeys(filter(None, releases)))[:MAX_SUSPECTED_RELEASES]


def _rules(case: Case, finding: Finding) -> list[Rule]:
    """What the case expects of its bug on the finding's versions."""
    bugs = (scenario for scenario in case.scenarios if scenario.role is Role.BUG)
    return [rule for scenario in bugs if (rule := expected_failure(scenario, finding.where))]
