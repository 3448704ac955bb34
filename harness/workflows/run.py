"""The `run` workflow: plans the cells of the table, runs them, and gives their results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.basics.clock import now
from harness.basics.errors import InputError, Interrupted
from harness.corpus.case import Case
from harness.corpus.conditions import parse_backend
from harness.corpus.matrix import DEFAULT_PROFILE
from harness.expectations.evidence import (
    Evidence,
    case_info_with_evidence,
    evidence_or_empty,
    is_first_observation,
)
from harness.plan.columns import Column, own_columns
from harness.plan.jobs import Job
from harness.plan.overrides import parse_flag
from harness.results.from_findings import column_info, likely_typos, results_of
from harness.results.history import add_to_history
from harness.results.model import CaseInfo, Result, Run
from harness.workflows.shared.cell_selection import Choice, Limit, choose_cells
from harness.workflows.shared.pytest_collection import with_tests
from harness.workflows.shared.session import Session
from harness.workflows.shared.shards import parse_shard, take_shard


@dataclass(frozen=True)
class RunOptions:
    patterns: tuple[str, ...] = ()
    jax: tuple[str, ...] = ()
    # Another package whose releases are the columns.
    package: str = ""
    versions: tuple[str, ...] = ()
    backends: tuple[str, ...] = ()
    use_env: str | None = None
    profile: str = DEFAULT_PROFILE
    shard: str | None = None
    history: Path | None = None


@dataclass(frozen=True)
class Plan:
    jobs: Sequence[Job]
    # Names every case, scenario and column, so that a report can show which ones did not run.
    outline: Run
    history: Path | None = None
    # Fills while the plan runs.
    results: dict[Job, list[Result]] = field(default_factory=dict)
    # By job, the folder of the files that a whole program wrote. It lasts as long as the session.
    written: dict[Job, Path] = field(default_factory=dict)

    def so_far(self) -> Run:
        """The run as far as it has come. Another thread may ask while the plan runs."""
        results = [result for job in self.jobs for result in self.results.get(job, ())]
        return replace(self.outline, results=results, partial=True)


def plan_run(session: Session, options: RunOptions) -> Plan:
    """Works out every cell that the options ask for, and runs none."""
    shard = None if options.shard is None else parse_shard(options.shard)
    whole_cases = session.workspace.select(options.patterns)
    cases = session.overridden(whole_cases)
    words = [word for text in options.backends for word in text.split(",")]
    backends = list(dict.fromkeys(parse_flag("--backend", parse_backend, w) for w in words))
    planner = replace(session.planner, backend_required=bool(backends))
    profile = session.matrix.profile(options.profile)
    first = session.columns.listed_cases(profile.first, profile.place)
    evidence = {case.id: evidence_or_empty(case) for case in cases}
    pool: list[Column] = []
    if options.use_env is not None:
        columns = [session.existing_column(options.use_env)]
    elif options.package or options.versions:
        flags = options.package, ",".join(options.versions), ",".join(options.jax)
        columns = session.columns.from_package_flags(*flags, cases)
        if not any(column.covers(case) for column in columns for case in cases):
            raise InputError(f"--package: no case here uses {options.package}; name one that does.")
    elif options.jax:
        columns = session.columns.from_flag(",".join(options.jax), cases)
    else:
        columns = session.columns.from_entries(profile.entries, cases)
        # A case with columns of its own runs by name, whatever the profile.
        columns += [c for c in own_columns(cases if options.patterns else []) if c not in columns]
        if profile.choose_from and not options.patterns:
            entries = session.matrix.profile(profile.choose_from).entries
            pool = [c for c in session.columns.from_entries(entries, cases) if not c.owner]
    settled = dict.fromkeys(first, columns)
    choice = Choice({}, [])
    if pool:
        limit = None if profile.most_important is None else Limit(profile.most_important, columns)
        choice = choose_cells(cases, evidence, pool, session.locks, settled, limit)
    jobs = []
    for case in cases:
        is_lean = profile.lean and case.id in choice.columns and not session.options.scenarios
        for column in choice.columns.get(case.id, columns):
            # The choice rests on CPU runs, and each further release would cost gigabytes of CUDA.
            usual = profile.backends if column in columns else profile.backends[:1]
            for job in planner.plan([case], [column], backends or usual):
                is_new = is_first_observation(case, evidence[case.id], job.backend)
                job = replace(job, starts_first=case.id in first, is_first_observation=is_new)
                jobs.append(job.lean() if is_lean else job)
    jobs = with_tests(session, jobs, stops_early=True)
    outline = replace(
        _outline(jobs, [*columns, *pool], whole_cases, evidence),
        warnings=_without_cells(cases if options.patterns else [], jobs),
        left_out=choice.left_out,
    )
    if shard:
        jobs, shard = take_shard(jobs, shard, session.workspace.snapshot)
        outline = replace(outline, shards=[shard])
    return Plan(jobs, outline, options.history)


def run_plan(session: Session, plan: Plan) -> Run:
    """A run that is stopped gives what it had finished, marked as partial."""
    partial = False
    on_gpu = [job.request for job in plan.jobs if job.request and job.backend == "gpu"]
    if on_gpu and (size := session.environments.cuda_bytes(on_gpu)):
        session.observer.note(
            f"The GPU cells will download about {size / 1e9:.1f} GB of CUDA wheels; "
            "`--backend cpu` spares that."
        )
    try:
        fresh = session.options.fresh
        for finding in session.engine.stream(plan.jobs, fresh=fresh, confirm_news=True):
            plan.results[finding.job] = results_of(finding)
            for outcome in finding.outcomes.values():
                if outcome.written_to:
                    plan.written[finding.job] = Path(outcome.written_to)
    except Interrupted:
        partial = True
    cases = {job.case.id: job.case for job in plan.jobs}
    by_case: dict[str, list[Result]] = {id: [] for id in cases}
    for job in plan.jobs:
        by_case[job.case.id] += plan.results.get(job, ())
    typos = [text for id, case in cases.items() for text in likely_typos(case, by_case[id])]
    run = replace(
        plan.outline,
        results=[result for results in by_case.values() for result in results],
        partial=partial,
        warnings=typos + plan.outline.warnings,
    )
    return add_to_history(run, plan.history) if plan.history else run


def _outline(
    jobs: Sequence[Job],
    columns: Sequence[Column],
    whole: Sequence[Case],
    evidence: Mapping[str, Evidence],
) -> Run:
    cases = {job.case.id: job.case for job in jobs}
    known = [*whole, *(case for case in cases.values() if case.pytest)]
    uncut = {case.id: case for case in known}
    used = {job.column.lock_name for job in jobs}

    def info_of(case: Case) -> CaseInfo:
        """With the scenarios that this run leaves out, since a page offers their workarounds."""
        planned = {each.name: each for each in case.scenarios}
        scenarios = tuple(planned.get(each.name, each) for each in uncut[case.id].scenarios)
        return case_info_with_evidence(replace(case, scenarios=scenarios), evidence[case.id])

    return Run(
        results=[],
        cases=list(map(info_of, cases.values())),
        columns=list(dict.fromkeys(column_info(c) for c in columns if c.lock_name in used)),
        date=now(),
    )


def _without_cells(cases: Sequence[Case], jobs: Sequence[Job]) -> list[str]:
    planned = {job.case.id for job in jobs}
    return [f"{case.id} has no cell in these columns." for case in cases if case.id not in planned]
