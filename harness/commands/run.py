"""`jaxbugs run`: the matrix."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from harness.commands.folders import check_folders, history_option, out_option
from harness.commands.options import (
    check_use_env,
    environment_options,
    fresh_option,
    matrix_option,
    script_options,
)
from harness.corpus.case import Case
from harness.corpus.conditions import parse_backend
from harness.corpus.matrix import DEFAULT_PROFILE
from harness.corpus.workspace import Workspace
from harness.errors import Interrupted
from harness.plan.columns import Column, own_columns
from harness.plan.jobs import Job
from harness.plan.overrides import parse_flag, with_overrides
from harness.plan.shards import parse_shard, take_shard
from harness.reports.plain import history_lines, shard_line
from harness.reports.publish import write_reports
from harness.reports.terminal import print_summary, printable
from harness.results.history import add_to_history
from harness.results.model import Result, Run, now
from harness.results.recording import case_info, column_info, likely_typos, results_of
from harness.session import Session, open_session


@click.command("run")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option("--jax", multiple=True, metavar="V,V,A..B", help="Just these columns.")
@click.option("--backend", "backends", multiple=True, metavar="B", help="cpu or gpu.")
@click.option("--use-env", metavar="PYTHON", help="Run in this environment, as it is.")
@click.option("--profile", default=DEFAULT_PROFILE, metavar="NAME", help="A profile of the matrix.")
@click.option("--shard", metavar="I/N", help="Run part I of N; `jaxbugs report` merges the parts.")
@out_option
@history_option
@matrix_option
@fresh_option
@environment_options
@script_options
def command(
    patterns: tuple[str, ...],
    jax: tuple[str, ...],
    backends: tuple[str, ...],
    use_env: str | None,
    profile: str,
    shard: str | None,
    out: Path,
    history: Path | None,
    matrix: Path | None,
    fresh: bool,
    python: str,
    extras: tuple[str, ...],
    workers: int | None,
    scenarios: tuple[str, ...],
    env: tuple[str, ...],
    raises: tuple[str, ...],
    match: str,
) -> int:
    """Run cases across JAX releases and backends, and write the status table.

    CASE is a path, an id, a part of an id, or a glob. With none, the whole corpus runs.
    """
    check_use_env(use_env, jax, python, extras)
    check_folders(out, history)
    part = None if shard is None else parse_shard(shard)
    workspace = Workspace.find(matrix)
    whole_cases = workspace.select(patterns)
    cases = with_overrides(whole_cases, scenarios, env, raises, match)
    asked = [
        parse_flag("--backend", parse_backend, b) for text in backends for b in text.split(",")
    ]
    flags = _flags(
        matrix=[str(matrix)] if matrix else [],
        python=[python] if python else [],
        env=env,
        raises=raises,
        match=[match] if match else [],
        **{"with": extras},
    )
    with open_session(workspace, python=python, extras=extras, workers=workers) as session:
        chosen = session.matrix.profile(profile)
        if use_env is not None:
            columns = [session.existing_column(use_env)]
        elif jax:
            columns = session.columns.from_flag(",".join(jax), cases)
        else:
            columns = session.columns.from_entries(chosen.entries, cases)
            # A case with columns of its own runs by name, whatever the profile.
            columns += [c for c in own_columns(cases if patterns else []) if c not in columns]
        planner = replace(session.planner, backend_required=bool(asked))
        jobs = planner.plan(cases, columns, list(dict.fromkeys(asked)) or chosen.backends)
        run = _planned_run(jobs, columns, whole_cases)
        run = replace(run, warnings=_without_cells(cases if patterns else [], jobs))
        if part:
            jobs, part = take_shard(jobs, part, workspace.snapshot)
            run = replace(run, shards=[part])
            click.echo(shard_line(part, len(jobs)))
        with session.stopping_gently():
            run = _run_jobs(session, jobs, run, fresh, flags)
            _finish(run, out, history)
    click.echo(f"Report: {out / 'index.html'}")
    return run.exit_code


def _planned_run(jobs: Sequence[Job], columns: Sequence[Column], whole: Sequence[Case]) -> Run:
    """Names every case, scenario and column, so that a report can show which ones did not run."""
    cases = {job.case.id: job.case for job in jobs}
    roles = {case.id: {s.name: s.role for s in case.scenarios} for case in whole}
    used = {job.column.lock_name for job in jobs}
    return Run(
        results=[],
        cases=[replace(case_info(case), roles=roles[id]) for id, case in cases.items()],
        columns=[column_info(column) for column in columns if column.lock_name in used],
        date=now(),
    )


def _run_jobs(
    session: Session, jobs: Sequence[Job], planned: Run, fresh: bool, flags: list[str]
) -> Run:
    partial = False
    by_job: dict[Job, list[Result]] = {job: [] for job in jobs}
    try:
        for finding in session.runner.run(jobs, fresh=fresh):
            by_job[finding.job] = results_of(finding, flags)
            for result in by_job[finding.job]:
                session.progress.finished(result)
    except Interrupted:
        partial = True
    session.progress.close()
    cases = {job.case.id: job.case for job in jobs}
    by_case: dict[str, list[Result]] = {id: [] for id in cases}
    for job, results in by_job.items():
        by_case[job.case.id] += results
    typos = [text for id, case in cases.items() for text in likely_typos(case, by_case[id])]
    return replace(
        planned,
        results=[result for results in by_case.values() for result in results],
        partial=partial,
        warnings=typos + planned.warnings,
    )


def _finish(run: Run, out: Path, history: Path | None) -> None:
    if history:
        run = add_to_history(run, history)
    print_summary(run)
    for line in history_lines(run) if history else ():
        click.echo(printable(line))
    write_reports(run, out)


def _without_cells(cases: Sequence[Case], jobs: Sequence[Job]) -> list[str]:
    planned = {job.case.id for job in jobs}
    return [f"{case.id} has no cell in these columns." for case in cases if case.id not in planned]


def _flags(**values: Sequence[str]) -> list[str]:
    return [
        word for name, texts in values.items() for text in texts for word in (f"--{name}", text)
    ]
