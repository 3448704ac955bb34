"""The corpus and its locks on a machine with a GPU, as far as that needs no install."""

from dataclasses import replace

from harness.corpus.case import Role
from harness.corpus.lint import case_problems
from harness.corpus.workspace import Workspace
from harness.expectations.bug_history import history_of
from harness.expectations.defects import defects_among
from harness.plan import planner
from harness.plan.columns import REPORTED, Column
from harness.plan.releases import is_version
from harness.processes.gpus import Gpu
from harness.reports.bug_history import tell
from harness.verdict.outcome import ONLY_ON_THE_CPU
from harness.workflows.shared.session import open_session

from support.corpus import HISTORIES
from support.paths import REPOSITORY

WORKSPACE = Workspace(REPOSITORY, REPOSITORY / "matrix.yaml", REPOSITORY / "locks")


def test_a_case_that_awaits_a_gpu_says_so_passes_lint_and_is_not_counted():
    waiting = {id: history for id, history in HISTORIES.items() if history.awaits_a_gpu}
    assert waiting and not defects_among(waiting.values())
    for case in WORKSPACE.select(list(waiting)):
        assert tell(waiting[case.id]).startswith("not yet observed")
        assert case_problems(case) == []


def test_a_signature_makes_such_a_case_count():
    history = next(each for each in HISTORIES.values() if each.awaits_a_gpu)
    rules = {name: [{"raises": "ValueError"}] for name in history.named(Role.BUG)}
    assert defects_among([history_of(replace(history.info, known_failures=rules))])


def test_each_locked_gpu_cell_is_planned_and_only_the_cpus_own_are_skipped(monkeypatch):
    monkeypatch.setattr(planner, "find_gpus", lambda: (Gpu("GPU-a", "A", "580.1", 9.0),))
    cases = [case for case in WORKSPACE.select() if not case.columns]
    with open_session(workspace=WORKSPACE) as session:
        names = [REPORTED, *filter(is_version, session.locks.columns())]
        jobs = session.planner.plan(cases, [Column(name, name) for name in names], ["gpu"])
    assert any("multi-device" in job.case.tags for job in jobs)
    for job in jobs:
        cell = (job.case.id, job.column.name)
        if "multi-device" in job.case.tags:
            assert job.refusal == ONLY_ON_THE_CPU, cell
        elif job.refusal != ONLY_ON_THE_CPU:
            assert job.refusal is None and job.request.cuda, cell
            if job.column.name != REPORTED:
                assert all(plugin.locked for plugin in job.request.cuda), cell
