"""`jaxbugs run`: the matrix."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from harness.commands.options import (
    environment_options,
    fresh_option,
    matrix_option,
    script_options,
)
from harness.corpus.case import Case
from harness.corpus.conditions import parse_backend
from harness.corpus.matrix import DEFAULT_PROFILE
from harness.corpus.workspace import Workspace
from harness.environments.inspection import find_existing
from harness.errors import HarnessError, InputError, Interrupted
from harness.plan.columns import EXISTING, Column, own_columns
from harness.plan.jobs import Job
from harness.plan.overrides import parse_flag, with_overrides
from harness.reports.publish import write_reports
from harness.reports.terminal import print_summary
from harness.results.model import Result, Run, now
from harness.results.recording import case_info, column_info, likely_typos, results_of
from harness.session import Session, open_session


@click.command("run")
@click.argument("patterns", metavar="[CASE]...", nargs=-1)
@click.option("--jax", multiple=True, metavar="V,V,A..B", help="Just these columns.")
@click.option("--backend", "backends", multiple=True, metavar="B", help="cpu or gpu.")
@click.option("--use-env", metavar="PYTHON", help="Run in this environment, as it is.")
@click.option("--profile", default=DEFAULT_PROFILE, metavar="NAME", help="A profile of the matrix.")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports",
    metavar="DIR",
    help="Where the reports go. Default: reports.",
)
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
    out: Path,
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
    if use_env is not None and (jax or python or extras):
        raise InputError("--use-env installs nothing; leave out --jax, --python and --with.")
    _check_out(out)
    workspace = Workspace.find(matrix)
    cases = with_overrides(workspace.select(patterns), scenarios, env, raises, match)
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
            columns = [_existing_column(session, use_env)]
        elif jax:
            columns = session.columns.from_flag(",".join(jax), cases)
        else:
            columns = session.columns.from_entries(chosen.entries, cases)
            # A case with columns of its own runs by name, whatever the profile.
            columns += [c for c in own_columns(cases if patterns else []) if c not in columns]
        planner = replace(session.planner, backend_required=bool(asked))
        jobs = planner.plan(cases, columns, list(dict.fromkeys(asked)) or chosen.backends)
        with session.stopping_gently():
            run = _run_jobs(session, jobs, columns, fresh, flags)
            run = replace(
                run, warnings=run.warnings + _without_cells(cases if patterns else [], jobs)
            )
            print_summary(run)
            write_reports(run, out)
    click.echo(f"Report: {out / 'index.html'}")
    return run.exit_code


def _run_jobs(
    session: Session, jobs: Sequence[Job], columns: Sequence[Column], fresh: bool, flags: list[str]
) -> Run:
    started, partial = now(), False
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
    used = {job.column.lock_name for job in jobs}
    return Run(
        results=[result for results in by_case.values() for result in results],
        cases=[case_info(case) for case in cases.values()],
        columns=[column_info(column) for column in columns if column.lock_name in used],
        date=started,
        partial=partial,
        warnings=[text for id, case in cases.items() for text in likely_typos(case, by_case[id])],
    )


def _existing_column(session: Session, text: str) -> Column:
    python = find_existing(text)
    try:
        session.provider.existing(python)
    except HarnessError as error:
        raise InputError(f"--use-env: {error}; name a Python interpreter.") from None
    return Column(EXISTING, existing=python)


def _without_cells(cases: Sequence[Case], jobs: Sequence[Job]) -> list[str]:
    planned = {job.case.id for job in jobs}
    return [f"{case.id} has no cell in these columns." for case in cases if case.id not in planned]


def _check_out(out: Path) -> None:
    """Finding this out after the run would lose it."""
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"--out: {nearest} is not a folder that can be written; name another.")


def _flags(**values: Sequence[str]) -> list[str]:
    return [
        word for name, texts in values.items() for text in texts for word in (f"--{name}", text)
    ]
