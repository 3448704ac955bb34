"""What makes a run of the whole corpus quick to show something, and light on the disk."""

import contextlib
import json
import time

from support.project import statuses, wait_until

BUG = 'role = "bug"'


def case_failing(project, id, when):
    rule = (
        f'{BUG}\nknown_failures = [{{ when = "{when}", raises = "AssertionError", match = "bad" }}]'
    )
    code = f"import jax\ndef test_a(): assert not jax.__version__ {when[3:-5]} {when[-5:]!r}, 'bad'"
    project.case(id, {"test_a": rule}, code)


def test_each_case_shows_its_bug_once_and_its_fix_once(project):
    profiles = "profiles: {full: {jax: [0.5.0, 0.6.0, latest]}}"
    project.write(
        "matrix.yaml",
        f"jax: [0.6.0, latest]\nbackends: cpu\nfirst: x_4\nchoose_from: full\n{profiles}",
    )
    for id, when in (("x_1", "<0.6.0"), ("x_2", ">0.1.0"), ("x_3", ">0.6.0"), ("x_4", ">0.1.0")):
        case_failing(project, id, f"jax{when}")
    project.jaxbugs("lock", code=0)
    project.run("--profile", "full", code=0)
    project.jaxbugs("accept", code=0)
    case_failing(project, "x_5", "jax>0.1.0")
    assert statuses(project.run(code=0), "case", "column") == {
        ("x_1", "0.5.0"): "reproduced",
        ("x_1", "latest"): "passed",
        ("x_2", "latest"): "reproduced",
        ("x_3", "0.6.0"): "passed",
        ("x_3", "latest"): "reproduced",
        # One starts first, and the other has no evidence to choose by.
        **{(id, on): "reproduced" for id in ("x_4", "x_5") for on in ("0.6.0", "latest")},
    }
    left_out = json.loads((project.folder / "reports/results.json").read_text())["left_out"]
    assert {"case": "x_1", "column": "0.6.0", "kept": "passed"} in left_out
    assert (project.folder / "reports/index.html").read_text().count("<small> kept<") == len(
        left_out
    )
    assert [result["column"] for result in project.run("x_1", code=0)] == ["0.6.0", "latest"]


def test_a_lean_run_has_the_most_important_across_releases_and_controls_where_needed(project):
    code = """import jax
def test_a(): assert jax.__version__ >= '0.6', 'bad'
def test_control(): pass
def test_way_out(): pass
"""
    for id, trigger in (("x_1", "unusual"), ("x_2", "ordinary")):
        rule = 'known_failures = [{ when = "jax<0.6", raises = "AssertionError" }]'
        way_out = 'role = "workaround"\nenv = { MODE = "safe" }'
        roles = {"test_control": 'role = "control"', "test_way_out": way_out}
        project.case(id, {"test_a": f"{BUG}\n{rule}", **roles}, code)
        path = project.folder / f"cases/{id}.py"
        first = "# [tool.jaxbugs.scenarios.test_a]"
        rating = f'# [tool.jaxbugs]\n# trigger = "{trigger}"\n{first}'
        path.write_text(path.read_text().replace("# [tool.jaxbugs]\n", "").replace(first, rating))
    short = "choose_from: full\nmost_important: 1\nlean: true"
    full = "profiles: {full: {jax: [0.5.0, latest]}}"
    project.write("matrix.yaml", f"jax: [0.5.0, latest]\nbackends: cpu\n{short}\n{full}")
    project.jaxbugs("lock", code=0)
    assert len(project.run("--profile", "full", code=0)) == 12
    project.jaxbugs("accept", code=0)
    assert statuses(project.run("--fresh", code=0), "case", "column", "scenario") == {
        ("x_1", "latest", "test_a"): "passed",
        ("x_2", "latest", "test_a"): "passed",
        ("x_2", "0.5.0", "test_a"): "reproduced",
        ("x_2", "0.5.0", "test_control"): "passed",
    }
    # A workaround that did not run is still offered whole.
    cases = json.loads((project.folder / "reports/results.json").read_text())["cases"]
    assert [each["scenarios"]["test_way_out"]["env"] for each in cases] == [{"MODE": "safe"}] * 2
    # The bug comes back, which is news only once its control has passed.
    project.index.publish_jax("0.10.0", "2026-01-10")
    found = statuses(project.run(code=1), "case", "column", "scenario")
    assert found["x_1", "latest", "test_a"] == "reproduced"
    assert found["x_1", "latest", "test_control"] == "passed"


def test_the_page_fills_in_while_the_run_goes_on(project, tmp_path):
    project.write("matrix.yaml", "jax: [0.5.0]\nbackends: cpu\nfirst: [z_2]")
    waits = f"import os, time\ndef test_a():\n while not os.access({str(tmp_path / 'go')!r}, 0): time.sleep(0.1)"  # noqa: E501
    project.case("a_1", {"test_a": BUG}, waits)
    project.case("z_2", {"test_a": BUG}, "def test_a(): pass")
    page = project.folder / "reports/index.html"
    with project.start("run", "-j1") as process:
        try:
            assert "reports/index.html" in process.stderr.readline()
            wait_until(lambda: page.exists() and "In progress: 1 result" in page.read_text())
            assert not page.with_name("results.json").exists()
        finally:
            (tmp_path / "go").touch()
            process.communicate()
    assert "In progress" not in page.read_text() and "<h1>No news" in page.read_text()


def builds_of(project, *arguments, budget):
    """Each environment's name, with the time of each of its builds."""
    with project.start("run", *arguments, env={"JAXBUGS_DISK_GB": budget}) as process:
        built = set()
        while process.poll() is None:
            for record in project.cache.glob("environments/*/pyvenv.cfg"):
                with contextlib.suppress(OSError):
                    status = record.stat()
                    built |= {(record.parent.name, status.st_mtime_ns)} if status.st_size else set()
            time.sleep(0.02)
        process.communicate()
    assert process.returncode == 0
    return built


def test_a_small_disk_budget_builds_no_environment_twice(project):
    for n, needs in enumerate((["jax"], ["jax", "lib"])):
        project.case(f"x_{n}", {"test_a": BUG}, "def test_a(): pass", dependencies=needs)
    for minor in range(8, 12):
        project.index.publish_jax(f"0.{minor}.0", f"2025-{minor:02}-10")
    arguments = "--jax", "0.5.0..latest", "-j1"
    built = builds_of(project, *arguments, budget="0.07")
    assert len(built) == len(dict(built)) > len(list(project.cache.glob("environments/*.json")))
    kept = set(project.cache.glob("environments/*/pyvenv.cfg"))
    assert all(result["cached"] for result in project.run(*arguments, code=0))
    assert set(project.cache.glob("environments/*/pyvenv.cfg")) == kept
    project.run("--jax", "0.5.0,latest", "--fresh", code=0)


def test_a_release_keeps_its_environments_for_later_cases_with_the_same_pins(project):
    for n in range(12):
        project.index.publish(f"lib{n}", "1.0", "2024-01-01")
    # The last ones ask in other words for what the first ones got.
    for n, needs in enumerate(
        [*(f"lib{n}" for n in range(12)), *(f"lib{n}>0" for n in (3, 2, 1, 0))]
    ):
        project.case(
            f"x_{n:02}", {"test_a": BUG}, "def test_a(): pass", dependencies=["jax", needs]
        )
    # Each counts as 10 MB, so the last few are built past four fifths of the budget.
    built = builds_of(project, "--jax", "0.5.0", "-j1", budget="0.111")
    assert len(built) == len(dict(built)) == 12
    builds_of(project, "x_0[0-7]", "--jax", "0.6.0", "-j1", budget="0.03")
    assert len(list(project.cache.glob("environments/*.json"))) <= 7
