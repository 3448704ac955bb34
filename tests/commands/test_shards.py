"""`run --shard` and `report`, through the command line."""

import json
from collections import Counter

import pytest

from harness.corpus.loading import load_case
from harness.plan.columns import Column
from harness.plan.jobs import Job
from harness.results.model import Shard
from harness.results.storage import write_run
from harness.verdict.outcome import skipped
from harness.workflows.shared.shards import take_shard

from support.made_up_runs import result, run_of
from support.project import statuses

pytestmark = pytest.mark.shares_environments

SCENARIOS = {"test_bug": 'role = "bug"', "test_control": 'role = "control"'}
CODE = "def test_bug(): pass\ndef test_control(): pass\n"
KEY = ("case", "scenario", "column", "backend")


@pytest.fixture
def jobs(project):
    needs = {"a_1": ["jax"], "b_2": ["jax", "numpy"], "c_3": ["jax", "lib"]}
    cases = [load_case(project.case(id, SCENARIOS, CODE, dependencies=needs[id])) for id in needs]
    columns = [Column(name, name) for name in ("0.5.0", "0.6.0", "0.7.0")]
    return [Job(c, column, b) for c in cases for column in columns for b in ("cpu", "gpu")]


def names(jobs):
    return sorted((job.case.id, job.column.name, job.backend) for job in jobs)


@pytest.mark.parametrize("count", [1, 2, 4, 9])
def test_every_cell_is_in_one_shard_beside_its_environment(jobs, tmp_path, count):
    parts = [take_shard(jobs, Shard(n + 1, count), tmp_path / "none")[0] for n in range(count)]
    assert names(job for part in parts for job in part) == names(jobs)
    for part in parts:
        cells = Counter((job.column.name, job.case.id == "c_3") for job in part)
        assert all(number == (2 if alone else 4) for (_, alone), number in cells.items())


def test_a_machine_without_a_gpu_splits_alike(jobs, tmp_path):
    refused = [Job(j.case, j.column, j.backend, refusal=skipped("no GPU")) for j in reversed(jobs)]
    (here, mark), (there, other) = (
        take_shard(each, Shard(2, 3), tmp_path / "none") for each in (jobs, refused)
    )
    assert (names(here), mark) == (names(there), other)
    assert take_shard(jobs[1:], Shard(2, 3), tmp_path / "none")[1].plan != mark.plan


def test_a_costly_environment_gets_a_shard_of_its_own(jobs, tmp_path):
    seconds = {"0.5.0": 1, "0.6.0": 500, "0.7.0": 1}
    recorded = [result(case="c_3", column=name, duration=seconds[name]) for name in seconds]
    write_run(run_of(*recorded), tmp_path / "snapshot.json")
    part, _ = take_shard(jobs, Shard(1, 2), tmp_path / "snapshot.json")
    assert names(part) == [("c_3", "0.6.0", "cpu"), ("c_3", "0.6.0", "gpu")]


def test_merged_shards_equal_the_whole_run_and_a_missing_one_is_named(project):
    project.case("a_1", SCENARIOS, CODE)
    whole = project.run(code=0)
    for number in (1, 2):
        project.jaxbugs("run", "--shard", f"{number}/2", "--out", f"part{number}", code=0)
    project.jaxbugs("report", "part2/results.json", "part1", "--out", "site", code=0)
    assert statuses(project.results("site"), *KEY) == statuses(whole, *KEY)
    done = project.jaxbugs("report", "part1", "--out", "site", code=3)
    assert "Shard 2/2 is missing" in done.stdout
    assert "untested" in (project.folder / "site" / "summary.md").read_text()


def test_a_run_of_one_scenario_does_not_pass_for_its_case(project):
    project.case("a_1", {"test_bug": 'role = "bug"', "test_control": 'role = "bug"'}, CODE)
    project.run_here("--scenario", "test_bug", code=0)
    assert "◐ partial" in (project.folder / "reports" / "summary.md").read_text()


def test_run_keeps_a_history(project):
    script = project.write("script.py", "pass\n")
    project.run_here(script, "--history", "past", code=0)
    script.write_text("raise KeyError('now')\n")
    project.run_here(script, "--history", "past", code=0)
    [change] = json.loads((project.folder / "reports" / "results.json").read_text())["changes"]
    assert (change["after"], change["differences"]) == ("failed", ["the case's text"])


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["run", "--shard", "0/2"], "--shard: '0/2' is not I/N"),
        (["report", "absent.json"], "absent.json: cannot be read"),
        (["report", "matrix.yaml"], "matrix.yaml:1:1: is not valid JSON"),
        (["report", "x", "--history", "matrix.yaml"], "--history: matrix.yaml is not a folder"),
        (["report", "x", "--history", "reports"], "is also --out"),
    ],
)
def test_bad_input_is_one_sentence(project, arguments, complaint):
    [line] = project.jaxbugs(*arguments, code=2).stderr.splitlines()
    assert complaint in line
    assert not (project.folder / "reports").exists()
