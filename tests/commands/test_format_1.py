"""Files that each release wrote (tests/data/format_1*) open whole."""

import json
import shutil

import pytest

from harness.corpus.loading import load_case

from support.paths import DATA
from support.project import statuses


@pytest.fixture(params=["format_1", "format_1_with_evidence"])
def project(project, request):
    shutil.copytree(DATA / request.param, project.folder, dirs_exist_ok=True)
    return project


def test_its_case_matrix_locks_and_history_serve_a_new_run(project):
    stored = project.results()
    project.jaxbugs("lock", "--check", code=0)
    results = project.run("--history", "history", code=1)
    assert statuses(results, "scenario", "column") == statuses(stored, "scenario", "column")
    run = json.loads((project.folder / "reports" / "results.json").read_text())
    assert (len(run["earlier_runs"]), run["changes"], run["warnings"]) == (1, [], [])


def test_its_results_keep_every_field_through_a_report(project):
    project.jaxbugs("report", "reports", "--out", "site", code=1)
    for old, new in zip(project.results(), project.results("site"), strict=True):
        assert old.items() <= new.items()


def test_its_results_are_accepted_unless_their_run_had_overrides(project):
    assert "--env WA" in project.jaxbugs("accept", "overridden/results.json", code=1).stderr
    project.jaxbugs("accept", code=0)
    [rule] = load_case(project.folder / "cases" / "lib_1_old.py").scenarios[0].known_failures
    assert rule.when.text == "jax<0.6.0"
