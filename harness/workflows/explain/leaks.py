"""Runs a case's scenarios under the leak watcher, and reads what it found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from harness.basics.errors import HarnessError, InputError, Unavailable
from harness.corpus.case import Case, Role
from harness.plan.columns import LATEST, REPORTED, Column
from harness.verdict.outcome import Ending, Outcome
from harness.workflows.explain.known_cases import KnownCases, SeenLeak
from harness.workflows.explain.model import USER, Explanation, Leak, Watched
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session


@dataclass(frozen=True)
class ExplainOptions:
    pattern: str
    jax: str | None = None
    use_env: str | None = None


def explain(session: Session, options: ExplainOptions) -> Explanation:
    [case] = session.overridden([session.workspace.select_one(options.pattern)])
    if case.columns:
        raise InputError(f"{case.id} is not about JAX, so it has no tracers; name another case.")
    [job] = with_tests(session, [session.planner.job(case, _column(session, case, options))])
    case = job.case
    bugs = [scenario.name for scenario in case.scenarios if scenario.role is Role.BUG]
    named = [s.name for s in case.scenarios if s.name in session.options.scenarios]
    names = named or bugs or [scenario.name for scenario in case.scenarios]
    once = replace(case, scenarios=tuple(replace(s, repeat=1) for s in case.scenarios))
    job = replace(job, case=once).only(names)
    [finding] = session.run([replace(job, mode="explain")])
    if finding.environment is None:
        reason = next(iter(finding.outcomes.values()))
        if reason.ending is Ending.ERROR:
            raise HarnessError(reason.detail)
        raise Unavailable(reason.detail)
    known = KnownCases(session.workspace, case, finding.where)
    leaks, watched = [], []
    for scenario in job.case.scenarios:
        outcome = finding.outcomes[scenario.name]
        leaks += [_leak(scenario.name, outcome, d, known) for d in outcome.watched.get("leaks", [])]
        watched.append(Watched(scenario.name, outcome.watched.get("traces", 0), _doubt(outcome)))
    where = finding.where
    return Explanation(case.id, where.packages.get("jax", ""), where.python, leaks, watched)


def _column(session: Session, case: Case, options: ExplainOptions) -> Column:
    if options.use_env is not None:
        return session.existing_column(options.use_env)
    default = REPORTED if case.reported else LATEST
    return session.columns.one_from_flag(options.jax or default, [case])


def _leak(scenario: str, outcome: Outcome, found: Mapping[str, Any], known: KnownCases) -> Leak:
    seen = SeenLeak(
        scenario=scenario,
        outcomes=(_as_jax_would_raise(found["frames"]), outcome),
        variables=outcome.watched["variables"],
        is_users_own=found["owner"] == USER,
    )
    cases = msgspec.to_builtins(known.cases_like(seen))
    return msgspec.convert({**found, "scenario": scenario, "cases": cases}, Leak)


def _as_jax_would_raise(frames: Sequence[str]) -> Outcome:
    """The watcher stands in for JAX's checker, whose error the corpus's signatures describe."""
    message = "Leaked trace. Leaked tracer(s):"
    return Outcome(Ending.RAISED, name="Exception", message=message, frames=tuple(frames))


def _doubt(outcome: Outcome) -> str:
    data = outcome.watched
    if outcome.ending is Ending.SKIPPED:
        return outcome.detail
    if not outcome.passed:
        return f"stopped early: {outcome.detail}"
    if data["unwatched"]:
        return f"was not watched: {data['unwatched']}"
    if data["faults"]:
        return f"had a tracer that the search failed on: {data['faults'][0].splitlines()[-1]}"
    return ""
