"""Joins the results of several machines into one run."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from harness.basics.clock import timestamp
from harness.basics.errors import InputError, suggest
from harness.results.history import add_to_history
from harness.results.model import CaseInfo, Key, Result, Run
from harness.results.storage import read_run
from harness.verdict.status import Status

# The parts of one night may wait for a machine, but not for longer than this.
LONGEST_SPREAD = timedelta(days=2)


class _Entry(NamedTuple):
    result: Result
    run: Run


def merge_runs(runs: Sequence[Run]) -> Run:
    """One run from several. Where two have a result for one cell, a real and later one wins."""
    if len(runs) == 1:
        return replace(runs[0], merged=True)
    rivals: dict[Key, list[_Entry]] = {}
    for run in runs:
        for result in run.results:
            rivals.setdefault(result.key, []).append(_Entry(result, run))
    columns = {(column.owner, column.name): column for run in runs for column in run.columns}
    moving = {"latest", *(column.name for column in columns.values() if column.moving)}
    winners = [_winner(entries, moving) for entries in rivals.values()]
    cases, case_warnings = _merge_cases(runs)
    warnings = [warning for run in runs for warning in run.warnings]
    warnings += case_warnings + _disagreements(rivals)
    date = max(run.date for run in runs)
    mismatches = [text for run in runs for text in run.mismatches]
    mismatches += [*_of_other_texts(winners, cases), *_far_older(winners, date)]
    shards = {shard for run in runs for shard in run.shards}
    return Run(
        results=[winner.result for winner in winners],
        cases=cases,
        columns=list(columns.values()),
        date=date,
        partial=any(run.partial for run in runs),
        warnings=list(dict.fromkeys(warnings)),
        shards=sorted(shards, key=lambda shard: (shard.plan, shard.count, shard.index)),
        merged=True,
        left_out=list(dict.fromkeys(cell for run in runs for cell in run.left_out)),
        mismatches=list(dict.fromkeys(mismatches)),
    )


def require_backend(run: Run, backend: str) -> Run:
    """Turn a backend's skips into errors if nothing ran on it, as `run --backend` would."""
    backends = sorted({result.backend for result in run.results})
    if backend not in backends:
        raise InputError(f"--backend: no result is for {backend!r}; {suggest(backend, backends)}")
    if any(result.backend == backend and result.status.ran for result in run.results):
        return run
    reason = f"the {backend} backend is required, and none of the merged runs used it"
    results = [
        replace(result, status=Status.ERROR, detail=reason)
        if result.backend == backend and result.status is Status.SKIPPED
        else result
        for result in run.results
    ]
    return replace(run, results=results)


def _winner(entries: Sequence[_Entry], moving: Collection[str]) -> _Entry:
    if entries[0].result.column in moving:
        # The column has moved on, so an earlier result cannot stand in for a later error.
        errors = [e for e in entries if e.result.status is Status.ERROR]
        last_error = max(map(_when, errors), default=("", ""))
        entries = [entry for entry in entries if _when(entry) >= last_error]
    return max(entries, key=lambda entry: _precedence(entry.result))


def _when(entry: _Entry) -> tuple[str, str]:
    """A cached result is as recent as the run that found its environment unchanged."""
    return entry.run.date, entry.result.date


def _of_other_texts(winners: Sequence[_Entry], cases: Sequence[CaseInfo]) -> list[str]:
    runs = {id(winner.run): winner.run for winner in winners}
    digests = {(key, case.id): case.digest for key, run in runs.items() for case in run.cases}
    newest = {case.id: case.digest for case in cases}
    edited = {
        result.case
        for result, run in winners
        if digests.get((id(run), result.case)) not in (None, newest.get(result.case))
    }
    more = f" and {len(edited) - 1} more" if len(edited) > 1 else ""
    sentence = "Some results are from before an edit of {}; run every part on one checkout."
    return [sentence.format(min(edited) + more)] if edited else []


def _far_older(winners: Sequence[_Entry], newest: str) -> list[str]:
    try:
        limit = timestamp(datetime.fromisoformat(newest) - LONGEST_SPREAD)
    except (ValueError, OverflowError):
        return []
    old = [run.date for result, run in winners if result.status.ran and "" < run.date < limit]
    sentence = f"Part of this run is from {min(old, default='')[:10]}, days before the rest"
    return [f"{sentence}; run that part again."] if old else []


def _precedence(result: Result) -> tuple[bool, bool, str, bool, bool, str]:
    """A real result beats an error, and an error a skip; then the later one, then the graver."""
    return (
        result.status.ran,
        result.status is Status.ERROR,
        result.date,
        result.news is not None,
        result.status is not Status.PASSED,
        result.status,
    )


def _merge_cases(runs: Sequence[Run]) -> tuple[list[CaseInfo], list[str]]:
    cases: dict[str, CaseInfo] = {}
    warnings = []
    for run in sorted(runs, key=lambda run: run.date):
        for case in run.cases:
            if cases.get(case.id, case).digest != case.digest:
                warnings.append(f"{case.id}: the merged runs used different texts of this case.")
            cases[case.id] = case
    return sorted(cases.values(), key=lambda case: case.id), warnings


def _disagreements(rivals: dict[Key, list[_Entry]]) -> list[str]:
    warnings = []
    for (case, scenario, column, backend), entries in rivals.items():
        statuses = sorted({result.status for result, _ in entries if result.status.ran})
        if len(statuses) > 1:
            warnings.append(
                f"{case} {scenario} on {column} ({backend}): the merged runs disagree "
                f"({' and '.join(statuses)}); the latest result is shown."
            )
    return warnings


def merged_run(files: Sequence[Path], backends: Sequence[str], history: Path | None) -> Run:
    """A folder stands for the results.json in it. Something must have run on each backend."""
    run = merge_runs([read_run(f / "results.json" if f.is_dir() else f) for f in files])
    for backend in backends:
        run = require_backend(run, backend)
    return add_to_history(run, history) if history else run
