import json

import pytest

from support.local_index import build_wheel
from support.project import commit_all, git, write_checkout

pytestmark = pytest.mark.shares_environments

BUGGY = "def solve(n):\n    if n > 1: raise KeyError(f'lost {id(n)}')\n"
FIXED = "def solve(n): pass\n"
SCENARIOS = {
    "test_bug": 'role = "bug"\nknown_failures = [{ raises = "KeyError", match = "lost" }]',
    "test_control": 'role = "control"',
}
CODE = "import tool\ndef test_bug(): tool.solve(2)\ndef test_control(): tool.solve(1)"


@pytest.fixture
def project(project):
    project.index.publish("tool", "1.0", "2025-01-01", BUGGY, requires=["lib"])
    project.case("tool_1_x", SCENARIOS, CODE, dependencies=["jax", "tool"])
    return project


def check(project, *arguments, code):
    return json.loads(project.jaxbugs("check", *arguments, "--json", code=code).stdout)


def test_each_edit_of_a_checkout_gets_its_own_verdict(project):
    checkout = write_checkout(project.folder / "my tool", "tool", "1.0", BUGGY, ["lib"])
    commit_all(checkout)
    for code, verdict, exit_code in [
        (BUGGY, "not fixed", 1),
        (FIXED, "fixed", 0),
        (BUGGY.replace("KeyError", "OSError"), "inconclusive", 3),
        ("raise ImportError", "inconclusive", 3),
        (BUGGY.replace("n > 1", "n == 1"), "inconclusive", 3),
    ]:
        (checkout / "code.py").write_text(code)
        assert check(project, "tool_1", "--fix", "my tool", code=exit_code)["verdict"] == verdict
    assert git(checkout, "status", "--porcelain", "--ignored") == "M code.py"


def test_only_what_the_fix_forces_moves_on_the_newest_column_that_it_accepts(project):
    project.index.publish("tool", "2.0", "2026-01-01", FIXED, requires=["lib", "jax<0.6", "extra"])
    project.index.publish("extra", "1.0", "2026-01-01")
    (case,) = check(project, "tool_1", "--fix", "tool==2.0", code=0)["cases"]
    assert case["column"] == "0.5.0"
    assert case["moved"] == {"tool": ["1.0", "2.0"], "extra": [None, "1.0"]}
    refused = check(project, "tool_1", "--fix", "tool==2.0", "--jax", "0.6.0", code=3)
    assert "does not fit this column" in refused["reason"]
    assert "tool==9" in check(project, "tool_1", "--fix", "tool==9", code=3)["reason"]


def test_a_plain_script_adopts_the_baselines_failure_with_a_wheel_or_a_git_ref(project):
    project.write("script.py", "import tool\ntool.solve(2)")
    name, data = build_wheel("tool", "1.1", BUGGY)
    (project.folder / name).write_bytes(data)
    assert check(project, "script.py", "--fix", name, code=1)["verdict"] == "not fixed"
    repo = write_checkout(project.folder / "repo", "tool", "1.0", FIXED)
    commit = commit_all(repo)
    answer = check(project, "script.py", "--fix", f"git+{repo.as_uri()}@main", code=0)
    assert answer["cases"][0]["moved"] == {"tool": ["1.0", f"1.0 ({commit[:10]})"]}


def test_jax_itself_can_be_the_fix(project):
    project.write("script.py", "import jax\nassert jax.release >= (0, 7), 'too old'")
    (case,) = check(project, "script.py", "--fix", "jax==0.7.0", code=0)["cases"]
    assert case["moved"] == {"jax": ["0.6.0", "0.7.0"]}


def test_nothing_is_fixed_that_was_not_seen_broken_or_that_passes_by_luck(project, tmp_path):
    project.write("fine.py", "import tool")
    assert (
        "no bug scenario reproduced"
        in check(project, "fine.py", "--fix", "lib==3.0", code=3)["reason"]
    )
    code = f"with open({str(tmp_path / 'runs')!r}, 'a') as f:\n f.write('x')\n assert f.tell() == 2"
    project.write("flaky.py", code)
    assert "second run" in check(project, "flaky.py", "--fix", "lib==3.0", code=1)["reason"]


def test_accidents_to_other_cases_are_shown(project):
    for id, body in (
        ("tool_2_twin", "tool.solve(3)"),
        ("tool_3_victim", "tool.__version__ == '1.0' or 1 / 0"),
    ):
        project.case(
            id,
            {"test_a": 'role = "bug"'},
            f"import tool\ndef test_a(): {body}",
            dependencies=["tool"],
        )
    project.case("jax_4_unrelated", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    project.index.publish("tool", "2.0", "2026-01-01", FIXED)
    printed = project.jaxbugs("check", "tool_1", "--all", "--fix", "tool==2.0", code=3).stdout
    assert "By accident, fixed: tool_2_twin test_a" in printed
    assert "By accident, broken: tool_3_victim test_a" in printed
    markdown = project.jaxbugs("check", "--fix", "tool==2.0", "--markdown", code=3).stdout
    assert "| `test_bug` | bug | reproduced | passed | fixed |" in markdown
    assert "**broken by accident**" in markdown
    assert "jax_4" not in printed + markdown
