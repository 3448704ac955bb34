"""The nightly workflow's own shell steps, on a local index and a local git repository."""

import json
import shutil
import sys

import pytest
import yaml

from harness.reports.page import site

from support import workflow_steps
from support.local_index import LocalIndex
from support.nights import JOBS, Nights
from support.paths import REPOSITORY
from support.project import by, commit_all, write_checkout

SCENARIOS = {
    "test_bug": """
        role = "bug"
        known_failures = [{ raises = "AssertionError", match = "broken" }]
    """
}
CODE = """
def test_bug():
    import jax, lib
    assert hasattr(jax, "FIXED") or hasattr(lib, "FIXED"), "broken"
"""


@pytest.fixture
def nightlies():
    served = LocalIndex()
    yield served
    served.close()


def run_step(project, job, name, **variables):
    workflow_steps.run_step(JOBS[job]["steps"], name, project.folder, project.env | variables)


def run_night(project):
    """The report's exit code and the merged run."""
    shutil.rmtree(project.folder / "parts", ignore_errors=True)
    for shard in ("1/2", "2/2"):
        run_step(project, "cpu", "Run one shard", SHARD=shard)
    return merge(project)


def merge(project, gpu_runner=""):
    files = {"GITHUB_OUTPUT": "output.txt", "GITHUB_STEP_SUMMARY": "step.md"}
    run_step(project, "report", "Merge the parts", GPU_RUNNER=gpu_runner, **files)
    code = (project.folder / "output.txt").read_text().split("exit-code=")[-1]
    return int(code), json.loads((project.folder / "site" / "results.json").read_text())


def test_nights_follow_a_nightly_index_and_a_branch(project, nightlies, tmp_path):
    branch = write_checkout(tmp_path / "lib", "lib", "4.0", "")
    first = commit_all(branch)
    nightlies.publish_jax("0.8.0.dev1", "2025-08-01")
    columns = [
        "latest",
        {"name": "nightly", "jax": "latest", "pre": True, "index": nightlies.url},
        {"name": "lib-main", "jax": "latest", "with": [f"git+{branch.as_uri()}@main"]},
    ]
    matrix = {"jax": ["latest"], "profiles": {"nightly": {"jax": columns}}}
    project.write("matrix.yaml", yaml.safe_dump(matrix))
    project.case("lib_1_bug", SCENARIOS, CODE, dependencies=["jax", "lib"])
    project.program("jaxbugs", f'exec "{sys.executable}" -m harness "$@"')

    code, run = run_night(project)
    cells = by([r for r in run["results"] if r["backend"] == "cpu"], "column")
    assert (code, {cell["status"] for cell in cells.values()}) == (0, {"reproduced"})
    assert cells["latest"]["packages"]["jax"] == "0.7.0"
    assert cells["nightly"]["packages"]["jax"] == "0.8.0.dev1"
    assert cells["lib-main"]["commits"] == {"lib": first}

    nightlies.publish_jax("0.8.0.dev2", "2025-08-02", "FIXED = True")
    (branch / "code.py").write_text("FIXED = True")
    second = commit_all(branch)
    code, run = run_night(project)
    changes = by(run["changes"], "column")
    assert (code, sorted(changes)) == (1, ["lib-main", "nightly"])
    assert changes["nightly"]["differences"][0] == "jax 0.8.0.dev1 → 0.8.0.dev2"
    assert changes["lib-main"]["differences"] == [f"lib 4.0@{first[:10]} → 4.0@{second[:10]}"]
    assert "News: 2 fixed" in (project.folder / "step.md").read_text()

    shutil.rmtree(project.folder / "parts" / "cpu-2")
    merge(project, gpu_runner="a-runner-that-never-answered")
    summary = (project.folder / "site" / "summary.md").read_text()
    assert "Shard 2/2 is missing" in summary and "the gpu backend is required" in summary


def test_three_nights_from_the_shards_to_the_page_and_the_issue(project):
    project.write("matrix.yaml", "jax: latest\nprofiles: {nightly: {jax: [0.5.0, 0.6.0, latest]}}")
    issue = 'issue = "https://example.invalid/1"'
    project.case("lib_1_bug", SCENARIOS, CODE, dependencies=["jax", "lib"], table=issue)
    calm = "import jax\ndef test_a(): assert not hasattr(jax, 'FIXED'), 'new'"
    project.case("jax_2_calm", {"test_a": 'role = "bug"'}, calm)
    nights = Nights(project)
    assert (nights.run(shards=2), nights.issue_calls()) == (0, [])
    assert "no news" in nights.published("badge.svg")
    for place in site.PLACES:
        assert list((nights.hub / "site").glob(place)), place

    project.index.publish_jax("0.8.0", "2025-10-01", "FIXED = True")
    assert nights.run(shards=7, lost=7) == 1
    assert nights.issue_calls() == ["label create", "issue create"]
    assert "1 fixed, 1 regressed, incomplete" in nights.published("badge.svg")
    assert "Shard 7/7 is missing" in nights.published("index.html")

    project.jaxbugs("accept", "site/results.json", code=0)
    assert (nights.run(shards=2), nights.issue_calls()) == (0, ["issue close"])
    assert len(json.loads(nights.published("results.json"))["earlier_runs"]) == 2

    (project.folder / "site/index.html").write_text("A later page")
    nights.step("pages", "Publish the page", code=1, STALE="1", PAGES_PATIENCE_SECONDS="0")


@pytest.mark.skipif(sys.platform != "linux", reason="the step needs GNU timeout")
def test_a_gpu_night_that_runs_out_of_time_keeps_what_it_has(project, tmp_path):
    workflow = yaml.safe_load((REPOSITORY / ".github/workflows/nightly-gpu.yml").read_text())
    job = workflow["jobs"]["gpu"]
    [step] = [each for each in job["steps"] if each.get("name") == "Run on the GPU"]
    assert int(step["env"]["LIMIT"][:-1]) < step["timeout-minutes"] < job["timeout-minutes"]

    project.write("matrix.yaml", "jax: latest\nprofiles: {gpu: {jax: [0.5.0]}}")
    project.program("nvidia-smi", "echo '0, GPU-ok, Test GPU, 550.54, 8.0'")
    del project.env["CUDA_VISIBLE_DEVICES"]
    timer, ran = tmp_path / "timer", tmp_path / "ran"
    project.program("jaxbugs", f'echo $PPID > "{timer}"; exec "{sys.executable}" -m harness "$@"')
    # Whichever runs second rings the alarm of `timeout`, so the test waits for no clock.
    code = f"""
        import os, signal, time, jax
        def test_a():
            if os.path.exists({str(ran)!r}):
                os.kill(int(open({str(timer)!r}).read()), signal.SIGALRM)
                time.sleep(60)
            os.mkdir({str(ran)!r})
        def test_b(): test_a()
    """
    project.case("x_1", dict.fromkeys(["test_a", "test_b"], 'role = "bug"'), code)
    workflow_steps.run_step([step], step["name"], project.folder, project.env | step["env"])
    run = json.loads((project.folder / "parts/gpu/results.json").read_text())
    assert run["partial"] and [r["status"] for r in run["results"]].count("passed") == 1
