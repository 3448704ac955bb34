"""Runs each scenario of a job in the probe's `explain` mode."""

from collections.abc import Sequence
from typing import Any

import msgspec

from harness.corpus.case import WHOLE_FILE, Scenario
from harness.errors import Unavailable
from harness.execution.attempts import Site
from harness.execution.observing import observe
from harness.execution.probing import run_probe
from harness.execution.variables import backend_variables
from harness.explain.matching import Corpus, Sighting
from harness.explain.model import USER, Explanation, Leak, Watched
from harness.plan.jobs import Job
from harness.session import Session
from harness.verdict.outcome import Ending, Outcome


def explain(session: Session, job: Job, scenarios: Sequence[Scenario]) -> Explanation:
    if job.wanted is None:
        assert job.refusal
        raise Unavailable(job.refusal.detail)
    leaks: list[Leak] = []
    watched = []
    with session.provider.lease(job.wanted) as lease:
        environment = lease.environment
        facts = environment.facts(job.backend)
        corpus = Corpus(session.workspace, job.case, facts)
        for scenario in scenarios:
            if not scenario.requires.holds(facts):
                watched.append(Watched(scenario.name, doubt=f"requires {scenario.requires.text}"))
                continue
            report, outcome = _run(session, Site(job, lease), scenario)
            data = report.get("watched", {})
            for found in data.get("leaks", []):
                sighting = Sighting(
                    scenario=scenario.name,
                    outcomes=(_as_jax_would_raise(found["frames"]), outcome),
                    variables=report["variables"],
                    is_users_own=found["owner"] == USER,
                )
                known = msgspec.to_builtins(corpus.cases_like(sighting))
                fields = found | {"scenario": scenario.name, "cases": known}
                leaks.append(msgspec.convert(fields, Leak))
            watched.append(Watched(scenario.name, data.get("traces", 0), _doubt(data, outcome)))
    jax = environment.packages.get("jax", "")
    return Explanation(job.case.id, jax, environment.python_version, leaks, watched)


def _run(session: Session, site: Site, scenario: Scenario) -> tuple[dict[str, Any], Outcome]:
    case, environment = site.job.case, site.lease.environment
    of_the_job = session.runner.executor.get_ready(site)
    probed = run_probe(
        session.provider.supervisor,
        environment.python,
        {
            "mode": "explain",
            "path": str(case.path.absolute()),
            "source": case.source,
            "function": None if scenario.name == WHOLE_FILE else scenario.name,
        },
        variables={**backend_variables(None), **of_the_job, **scenario.env},
        timeout=scenario.timeout,
    )
    roots = (*environment.roots, str(case.path.absolute().parent))
    return probed.report, observe(probed, scenario.timeout, roots)


def _as_jax_would_raise(frames: Sequence[str]) -> Outcome:
    """The watcher stands in for JAX's checker, whose error the corpus's signatures describe."""
    message = "Leaked trace. Leaked tracer(s):"
    return Outcome(Ending.RAISED, name="Exception", message=message, frames=tuple(frames))


def _doubt(data: dict[str, Any], outcome: Outcome) -> str:
    if not outcome.passed:
        return f"stopped early: {outcome.detail}"
    if data["unwatched"]:
        return f"was not watched: {data['unwatched']}"
    if data["faults"]:
        return f"had a tracer that the search failed on: {data['faults'][0].splitlines()[-1]}"
    return ""
