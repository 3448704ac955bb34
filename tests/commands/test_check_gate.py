"""`check --gate` and `--base`, the quick loop, and the action that wraps them."""

import json
import os
import sys

import pytest
import yaml

from support.paths import REPOSITORY
from support.project import commit_all, git, write_checkout
from support.workflow_steps import run_step

pytestmark = pytest.mark.shares_environments

# `old` was fixed before the release; `alive` never was.
RELEASED = "def old(): pass\ndef alive(): raise KeyError('lost')\ndef easy(): pass\n"
REVERTED = RELEASED.replace("def old(): pass", "def old(): raise KeyError('lost')")
# Copies its package as it is, like real backends, and counts its builds.
COPYING_BACKEND = """
import pathlib, sys, zipfile
sys.path.insert(0, {tests!r})
from support.local_index import build_wheel as make

def build_wheel(folder, config_settings=None, metadata_directory=None):
    open({log!r}, "a").write("x")
    code = pathlib.Path("tool/__init__.py").read_text()
    name, data = make("tool", "1.0", code.partition("\\n")[2])
    pathlib.Path(folder, name).write_bytes(data)
    return name
"""


@pytest.fixture
def project(project):
    project.index.publish("tool", "1.0", "2025-01-01", RELEASED)
    for id, call, when in (("tool_1_old", "old", "tool<1"), ("tool_2_alive", "alive", "tool>0")):
        rule = f'known_failures = [{{ when = "{when}", raises = "KeyError", match = "lost" }}]'
        project.case(
            id,
            {"test_bug": f'role = "bug"\n{rule}', "test_control": 'role = "control"'},
            f"import tool\ndef test_bug(): tool.{call}()\ndef test_control(): tool.easy()",
            dependencies=["jax", "tool"],
        )
    project.case("jax_3_other", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    return project


@pytest.fixture
def checkout(tmp_path):
    folder = write_checkout(tmp_path / "my tool", "tool", "1.0", RELEASED)
    commit_all(folder)
    return folder


def gate(project, checkout, *arguments, code):
    done = project.jaxbugs("check", "--gate", "--fix", checkout, *arguments, "--json", code=code)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("source", "code", "verdict", "reason"),
    [
        (RELEASED + "# A comment.\n", 0, "no regression", "3 scenarios passed"),
        (REVERTED, 1, "regressed", "tool_1_old passed before"),
        (RELEASED + "del easy", 1, "regressed", "tool_1_old, tool_2_alive"),
    ],
)
def test_only_a_lost_pass_fails_the_gate(project, checkout, source, code, verdict, reason):
    (checkout / "code.py").write_text(source)
    answer = gate(project, checkout, code=code)
    assert answer["verdict"] == verdict and reason in answer["reason"]
    assert [case["case"] for case in answer["cases"]] == ["tool_1_old", "tool_2_alive"]


def test_the_summary_names_what_was_fixed_by_the_way_and_the_baseline(project, checkout):
    (checkout / "code.py").write_text(RELEASED + "alive = easy")
    text = project.jaxbugs("check", "--gate", "--fix", checkout, "--markdown", code=0).stdout
    assert "| `test_bug` | bug | reproduced | passed | **fixed** |" in text
    assert "Baseline: the release" in text and "see --base" in text


def test_what_shows_nothing_is_inconclusive(project, checkout, tmp_path):
    unused = write_checkout(tmp_path / "unused", "unused", "1.0", "")
    assert gate(project, unused, code=3)["reason"] == "no case uses unused"
    assert "left the environment as it was" in gate(project, "tool==1.0", code=3)["reason"]
    (checkout / "backend.py").write_text("raise SystemExit('no compiler')")
    assert "cannot be built" in gate(project, checkout, code=3)["reason"]


@pytest.fixture
def repository(project):
    """The package in a folder of the project, and committed with its cases."""
    folder = write_checkout(project.folder / "package", "tool", "1.0", RELEASED)
    commit_all(project.folder)
    return folder


def lost(answer):
    return {(each["case"], each["scenario"], each["why"]) for each in answer["lost"]}


def test_a_case_that_the_change_makes_skip_is_lost(project, repository):
    for version in ("1.0", "2.0"):
        project.index.publish("helper", version, "2025-01-01", "")
    code = "import tool\ndef test_a(): tool.old()"
    project.case("tool_4_held", {"test_a": 'role = "bug"'}, code, dependencies=["tool", "helper<2"])
    write_checkout(repository, "tool", "1.0", RELEASED, ["helper>=2"])
    answer = gate(project, repository, "--base", "main", code=3)
    assert lost(answer) == {("tool_4_held", "test_a", "not run")}
    assert "did not run after it" in answer["reason"] and "helper" in answer["reason"]


def test_a_case_that_is_deleted_moved_or_cut_down_is_lost(project, repository):
    (repository / "code.py").write_text(REVERTED)
    case, base = project.folder / "cases/tool_1_old.py", ("--base", "main", "--jax", "0.6.0")
    gone = {("tool_1_old", "test_bug", "gone"), ("tool_1_old", "test_control", "gone")}
    moved = project.write("cases/more/tool_1_old.py", case.read_text())
    case.unlink()
    assert lost(gate(project, repository, *base, code=3)) == gone
    # Renamed, it still runs; and what never passed is no loss.
    (repository / "code.py").write_text(RELEASED + "# A comment.\n")
    moved.rename(case.with_name("tool_1_renamed.py"))
    code = "import tool\ndef test_control(): tool.easy()"
    project.case("tool_2_alive", {"test_control": 'role = "bug"'}, code, dependencies=["tool"])
    assert gate(project, repository, *base, code=0)["edited"] == ["tool_2_alive"]
    case.with_name("tool_1_renamed.py").unlink()
    assert lost(gate(project, repository, "tool_*", *base, code=3)) == gone
    assert lost(gate(project, repository, "cases/tool_*.py", *base, code=3)) == gone
    project.case("tool_1_old", {"test_control": 'role = "bug"'}, code, dependencies=["tool"])
    said = project.jaxbugs("check", "--gate", "--fix", repository, *base, code=3).stdout
    assert "Lost: tool_1_old (test_bug) passed before the change, and is no longer" in said


def test_a_commit_is_not_compared_with_itself(project, repository):
    (repository / "code.py").write_text(REVERTED)
    commit_all(project.folder)
    assert "HEAD~1" in gate(project, repository, "--base", "main", code=3)["reason"]
    (repository / "notes.txt").touch()
    assert "HEAD~1" in gate(project, repository, "--base", "main", code=3)["reason"]


@pytest.mark.parametrize(("failures", "code"), [(1, 3), (2, 1)])
def test_a_flaky_break_is_not_washed_out_by_trying_again(
    project, checkout, tmp_path, failures, code
):
    calls = tmp_path / "calls"
    flaky = f"""def old():
        with open({str(calls)!r}, "a") as file: file.write("x"); assert file.tell() > {failures}
    """
    (checkout / "code.py").write_text(RELEASED + flaky)
    assert not gate(project, checkout, "tool_1", code=code)["breaks"][0]["seen_earlier"]
    (checkout / "notes.txt").touch()
    answer = gate(project, checkout, "tool_1", code=code)
    assert answer["breaks"][0]["seen_earlier"] and f"in {failures} of 3 runs" in answer["reason"]
    assert calls.read_text() == "xxx"


def test_a_fall_back_to_an_older_jax_is_said_first_with_its_cause(project, checkout):
    old = "import jax\nif jax.__version__ == '0.6.0': raise ImportError('no *core*')\n" + RELEASED
    (checkout / "code.py").write_text(old)
    commit_all(checkout)
    (checkout / "code.py").write_text(old + "# A comment.\n")
    command = ("check", "--gate", "--fix", checkout, "--base", "main")
    first, why, *_, last = project.jaxbugs(*command, code=0).stdout.splitlines()
    assert first.startswith("Fell back to jax 0.5.0 for 2 of 2 cases")
    assert "On jax 0.6.0, for 2 cases, loading failed before the change: ImportError: no" in why
    assert ", at tool/__init__.py:" in why
    assert why.endswith("fails there in the same way.") and last.endswith("on jax 0.5.0.")
    (checkout / "code.py").write_text(RELEASED)
    _, _, first, _, why, *_ = project.jaxbugs(*command, "--markdown", code=0).stdout.splitlines()
    assert first.startswith("**Fell back to `jax 0.5.0`")
    assert "`ImportError: no *core*" in why and why.endswith("has a pass there.")


def test_ruling_out_the_newest_jax_hides_no_pass(project, checkout):
    code = "import tool\ndef test_a(): pass\ndef test_new(): pass"
    scenarios = {"test_a": 'role = "bug"', "test_new": 'role = "bug"\nrequires = "jax>=0.6"'}
    project.case("tool_4_new", scenarios, code, dependencies=["jax", "tool"])
    write_checkout(checkout, "tool", "1.0", RELEASED, ["jax<0.6"])
    answer = gate(project, checkout, "tool_4", "--base", "main", code=3)
    assert [(each["jax"], each["why"]) for each in answer["fell_back"]] == [("0.6.0", "refused")]
    assert lost(answer) == {("tool_4_new", "test_new", "not run")}


def test_a_branch_is_not_blamed_for_its_base(project, checkout):
    (checkout / "code.py").write_text(REVERTED)
    base = commit_all(checkout)
    (checkout / "code.py").write_text(REVERTED + "# A comment.\n")
    gate(project, checkout, code=1)
    assert gate(project, checkout, "--base", "main", code=0)["base"]["commits"] == [base]
    (checkout / "code.py").write_text(RELEASED)
    said = project.jaxbugs("check", "tool_1", "--fix", checkout, "--base", "main", code=0).stdout
    assert f"Baseline: main of the checkout, commit {base[:10]}." in said
    assert git(checkout, "status", "--porcelain", "--ignored") == "M code.py"


def test_a_base_that_is_not_there_gets_the_remedy(project, checkout, tmp_path):
    commit_all(checkout)
    git(tmp_path, "clone", "--depth=1", checkout.as_uri(), "shallow")
    for fix, remedy in (
        (tmp_path / "shallow", "git fetch --unshallow"),
        (checkout, "name a hash, tag or branch"),
        ("tool==1.0", "give that checkout as --fix"),
    ):
        done = project.jaxbugs("check", "--gate", "--fix", fix, "--base", "HEAD~2", code=2)
        assert remedy in done.stderr


def test_an_edit_needs_no_build_and_no_baseline_and_is_never_missed(project, checkout, tmp_path):
    builds, module = tmp_path / "builds", checkout / "tool" / "__init__.py"
    backend = COPYING_BACKEND.format(tests=str(REPOSITORY / "tests"), log=str(builds))
    (checkout / "backend.py").write_text(backend)
    module.parent.mkdir()

    def results():
        return {p: p.stat().st_mtime_ns for p in (project.cache / "results").rglob("*.json")}

    def edit(value, code):
        module.write_text(f"__version__ = '1.0'\n{RELEASED}def old(): 1 / {value}\n")
        # The same size and time, as after a quick save.
        os.utime(module, (1e9, 1e9))
        gate(project, checkout, code=code)

    edit(1, code=0)
    baseline = results()
    edit(2, code=0)
    assert results() == baseline != {}
    edit(0, code=1)
    edit(1, code=0)
    assert builds.read_text() == "x"
    (checkout / "data.txt").touch()
    edit(1, code=0)
    assert builds.read_text() == "xx"


def test_a_maintainers_case_needs_no_release_of_their_package(project, tmp_path):
    checkout = write_checkout(tmp_path / "new", "unreleased", "0.1", "x = 1")
    commit_all(checkout)
    (checkout / "code.py").write_text("x = 0")
    code = "import unreleased\ndef test_a(): assert unreleased.x"
    project.case("mine_1", {"test_a": 'role = "bug"'}, code, dependencies=["jax", "unreleased"])
    assert "mine_1" in gate(project, checkout, "--base", "HEAD", code=1)["reason"]


def test_the_bundled_cases_join_ones_own_only_when_asked(project):
    own = project.jaxbugs("list", code=0).stdout
    both = project.jaxbugs("list", "--bundled", code=0).stdout
    assert "tool_1_old" in own and "jax_13369" not in own
    assert "tool_1_old" in both and "jax_13369" in both


def test_the_actions_steps_blame_a_pull_request_only_for_its_own(project, checkout, tmp_path):
    steps = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps), "pass values through env"
    stale = git(checkout, "rev-parse", "HEAD")
    git(checkout, "switch", "--create", "change")
    (checkout / "notes.txt").touch()
    head = commit_all(checkout)
    git(checkout, "switch", "main")
    (checkout / "code.py").write_text(REVERTED)
    tip = commit_all(checkout)
    git(checkout, "switch", "--create", "merge")
    git(checkout, "merge", "--no-edit", "change")
    git(project.folder, "clone", "--depth=1", checkout.as_uri(), "pull request")
    program = project.write("jaxbugs/bin/jaxbugs", f'#!/bin/sh\n"{sys.executable}" -m harness "$@"')
    program.chmod(0o755)
    output, summary = tmp_path / "output", tmp_path / "summary"
    env = project.env | {"RUNNER_TEMP": str(project.folder), "PROJECT": "pull request", "JAX": ""}
    env |= {"CASES": "tool_1_*\n", "PACKAGES": "", "EVENT_HEAD": head}
    env |= {"GITHUB_OUTPUT": str(output), "GITHUB_STEP_SUMMARY": str(summary)}
    env |= {"BASE": stale, "EVENT_BASE": stale}
    run_step(steps, "Fetch the base", project.folder, env)
    run_step(steps, "Run the gate", project.folder, env | {"BASE": tip})
    assert output.read_text() == f"base={tip}\nverdict=no regression\n"
    assert "check: no regression" in summary.read_text()
