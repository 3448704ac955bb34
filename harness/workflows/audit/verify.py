"""`audit --verify`: runs the cases that an audit found or left open, on its versions."""

from dataclasses import replace

from harness.basics.errors import InputError, Interrupted
from harness.corpus.case import Role
from harness.corpus.workspace import Workspace
from harness.execution.findings import Observer
from harness.expectations.affected import Answer, Basis, Ground, Judgement
from harness.plan.options import Options
from harness.results.model import Run
from harness.verdict.status import Status, roll_up
from harness.workflows.audit.findings import Audit, AuditEntry
from harness.workflows.run import RunOptions, plan_run, run_plan
from harness.workflows.shared.session import open_session


def verified(found: Audit, corpus: Workspace, shared: Options, observer: Observer) -> Audit:
    """The audit, with what runs showed in place of what was inferred."""
    entries = [entry for entry in found.entries if entry.judgement.answer is not Answer.CLEAR]
    if not entries:
        return found
    shared, options = _options(found, entries, shared)
    with open_session(shared, observer, corpus) as session:
        run = run_plan(session, plan_run(session, options))
    if run.partial:
        raise Interrupted
    return replace(found, entries=[_after_run(entry, run) for entry in found.entries])


def _options(
    found: Audit, entries: list[AuditEntry], shared: Options
) -> tuple[Options, RunOptions]:
    target = found.target
    options = RunOptions(tuple(entry.history.info.id for entry in entries), backends=("cpu",))
    if target.interpreter:
        return shared, replace(options, use_env=str(target.interpreter))
    observations = [observation for entry in entries for observation in entry.history.observations]
    used = {
        "jax",
        "jaxlib",
        "scipy",
        *(name for observation in observations for name in observation.versions),
    }
    if loose := sorted(used & set(target.setup.loose)):
        raise InputError(
            f"--verify: no one version of {loose[0]} was read; "
            f"add {loose[0]}==VERSION, or name an environment."
        )
    pinned = sorted(used & set(target.versions) - {"jax", "python"})
    shared = replace(
        shared,
        python=str(target.setup.versions.get("python", "")),
        extras=tuple(f"{name}=={target.versions[name]}" for name in pinned),
    )
    return shared, replace(options, jax=(target.versions["jax"],))


def _after_run(entry: AuditEntry, run: Run) -> AuditEntry:
    """What was just run takes the place of what was inferred."""
    if entry.judgement.answer is Answer.CLEAR:
        return entry
    results = [result for result in run.results if result.case == entry.history.info.id]
    if ran := [r for r in results if r.role is Role.WORKAROUND and r.status.ran]:
        entry = replace(entry, workarounds=[r.scenario for r in ran if r.status is Status.PASSED])
    bugs = [result for result in results if result.role is Role.BUG]
    status, judgement = roll_up(result.status for result in bugs), Judgement(Ground.RAN_HERE)
    detail = next((r.detail for r in bugs if r.status is not Status.PASSED), "")
    if status in (Status.REPRODUCED, Status.PASSED):
        answer = Answer.CLEAR if status is Status.PASSED else Answer.AFFECTED
        judgement, detail = Judgement(Ground.RAN_HERE, answer, Basis.SEEN), ""
    elif entry.judgement.answer is Answer.AFFECTED and not any(r.status.ran for r in bugs):
        # A run that could not start takes nothing away from those on record.
        judgement = entry.judgement
    return replace(entry, judgement=judgement, verified=(status, detail))
