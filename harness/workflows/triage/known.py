"""Holds a report against the corpus: which cases fail as it does, and where they would."""

import re
from collections.abc import Sequence
from pathlib import Path

from harness.corpus.case import Case, Role, Rule
from harness.corpus.requirements import versions_of
from harness.execution.findings import Finding
from harness.plan.columns import JAX, Column
from harness.verdict.judging import expected_failure
from harness.verdict.outcome import Outcome
from harness.verdict.signatures import matches
from harness.workflows.audit.usage import find_usage
from harness.workflows.shared.session import Session

MAX_SUSPECTED_RELEASES = 3
_EVERYWHERE = {"jax.jit", "jax.grad", "jax.vmap", "jax.numpy.array", "jax.numpy.asarray"}


def shared_apis(program: Path, cases: Sequence[Case]) -> set[str]:
    """The cases' APIs that the program names, without those that nearly every program does."""
    apis = {api for case in cases for api in case.apis} - _EVERYWHERE
    return {use.api for use in find_usage(program, apis).uses}


def fails_alike(case: Case, outcome: Outcome, finding: Finding) -> bool:
    """Whether the case expects a failure with this signature on the finding's versions."""
    # A bare crash or hang looks like every other.
    return any((r.match or r.via) and matches(r, outcome) for r in _rules(case, finding))


def is_duplicate(
    session: Session, case: Case, outcome: Outcome, bad: Finding, used: set[str]
) -> bool:
    """Whether the failure is the case's, on more than the first line that many errors share.

    `used` is what `shared_apis` gives for the program.
    """
    if not fails_alike(case, outcome, bad):
        return False
    if any(rule.via and matches(rule, outcome) for rule in _rules(case, bad)):
        return True
    shares_a_function = bool(used & set(case.apis))
    theirs = _own_failure(session, case, bad)
    if theirs is None:
        return shares_a_function
    return is_same_failure(outcome, theirs, shares_a_function)


def is_same_failure(mine: Outcome, theirs: Outcome, shares_a_function: bool) -> bool:
    """Of two failures with one signature: whether the rest agrees, and says enough to count."""
    rest, other_rest = _further_words(mine), _further_words(theirs)
    if len(rest & other_rest) < len(rest | other_rest) / 2:
        return False
    frames, other_frames = _library_frames(mine), _library_frames(theirs)
    if frames[-1:] != other_frames[-1:]:
        return False
    is_same_way_in = bool(frames) and set(frames) == set(other_frames)
    return shares_a_function or is_same_way_in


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


def _own_failure(session: Session, case: Case, bad: Finding) -> Outcome | None:
    """How the case's bug fails on the same release of JAX; None if it does not show there."""
    column = Column.of(JAX, bad.where.packages.get(JAX, ""))
    if not (column.version and column.covers(case)):
        return None
    bugs = [scenario for scenario in case.scenarios if scenario.role is Role.BUG]
    [finding] = session.run([session.planner.job(case, column).only([each.name for each in bugs])])
    outcomes = (finding.outcomes[each.name] for each in bugs)
    return next((each for each in outcomes if fails_alike(case, each, bad)), None)


def _further_words(outcome: Outcome) -> set[str]:
    """The words of the line after the message's first, where an error says what it is about."""
    lines = [line for line in outcome.message[:5000].split("\n") if line.strip()]
    return set(re.findall(r"[A-Za-z_]{3,}", "".join(lines[1:2])))


def _library_frames(outcome: Outcome) -> list[str]:
    # A library's file is in a package; the program's own lies in no folder.
    return [frame for frame in outcome.frames if "/" in frame and not frame.startswith("/")]
