"""`audit --verify`: runs the cases that an audit found or left open, on its versions."""

from dataclasses import replace

from harness.basics.errors import InputError, Interrupted
from harness.corpus.case import Role
from harness.execution.findings import Observer
from harness.expectations.affected import Answer, Basis, Judgement
from harness.plan.options import Options
from harness.results.model import Result
from harness.verdict.status import Status, roll_up
from harness.workflows.audit.findings import Audit, AuditEntry, with_runs
from harness.workflows.run import RunOptions, plan_run, run_plan
from harness.workflows.shared.session import open_session


def verified(found: Audit, shared: Options, observer: Observer) -> Audit:
    entries = [entry for entry in found.entries if entry.judgement.answer is not Answer.CLEAR]
    if not entries:
        return found
    shared, options = _options(found, entries, shared)
    with open_session(shared, observer) as session:
        run = run_plan(session, plan_run(session, options))
    if run.partial:
        raise Interrupted
    results = {
        e.story.info.id: [r for r in run.results if r.case == e.story.info.id] for e in entries
    }
    found = with_runs(
        found, {e.story.info.id: _judged(e, results[e.story.info.id]) for e in entries}
    )
    return replace(found, entries=[_with_workarounds(e, results) for e in found.entries])


def _options(
    found: Audit, entries: list[AuditEntry], shared: Options
) -> tuple[Options, RunOptions]:
    target = found.target
    options = RunOptions(tuple(entry.story.info.id for entry in entries), backends=("cpu",))
    if target.interpreter:
        return shared, replace(options, use_env=str(target.interpreter))
    trials = [trial for entry in entries for trial in entry.story.trials]
    used = {"jax", "jaxlib", "scipy", *(name for trial in trials for name in trial.versions)}
    if loose := sorted(used & set(target.setup.loose)):
        reason = target.setup.loose[loose[0]]
        raise InputError(f"--verify: {reason}; add {loose[0]}==VERSION, or name an environment.")
    pinned = sorted(used & set(target.versions) - {"jax", "python"})
    shared = replace(
        shared,
        python=str(target.setup.versions.get("python", "")),
        extras=tuple(f"{name}=={target.versions[name]}" for name in pinned),
    )
    return shared, replace(options, jax=(target.versions["jax"],))


def _judged(entry: AuditEntry, results: list[Result]) -> Judgement:
    bugs = [result for result in results if result.role is Role.BUG]
    state = roll_up(result.status for result in bugs)
    if state in (Status.REPRODUCED, Status.PASSED):
        answer = Answer.CLEAR if state is Status.PASSED else Answer.AFFECTED
        return Judgement(answer, Basis.SEEN, f"{state} when run here")
    detail = next((r.detail for r in bugs if r.status is not Status.PASSED), "")
    reason = f"{state} when run here" + (f": {detail.splitlines()[0][:200]}" if detail else "")
    if entry.judgement.answer is Answer.AFFECTED and not any(r.status.ran for r in bugs):
        # A run that could not start takes nothing away from those on record.
        return replace(entry.judgement, reason=f"{entry.judgement.reason}; {reason}")
    return Judgement(Answer.UNDECIDED, Basis.NONE, reason)


def _with_workarounds(entry: AuditEntry, results: dict[str, list[Result]]) -> AuditEntry:
    ran = [
        r
        for r in results.get(entry.story.info.id, [])
        if r.role is Role.WORKAROUND and r.status.ran
    ]
    working = [result.scenario for result in ran if result.status is Status.PASSED]
    return replace(entry, workarounds=working) if ran else entry
