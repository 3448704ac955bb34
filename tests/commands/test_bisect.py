import json
from datetime import date, timedelta

import pytest

from support.project import commit_all, git, write_checkout

pytestmark = pytest.mark.shares_environments


def bisect(project, *arguments):
    return json.loads(project.jaxbugs("bisect", *arguments, "--json", code=0).stdout)


def sides(answer):
    return [
        (change["before"]["version"], change["after"]["version"]) for change in answer["changes"]
    ]


def publish_patches(project, count, broken=()):
    for patch in range(1, count + 1):
        day = date(2025, 1, 21) + timedelta(patch)
        project.index.publish_jax(f"0.5.{patch}", str(day), jaxlib=patch not in broken)


def test_a_bug_that_comes_changes_and_goes_between_equal_ends(project):
    publish_patches(project, 6, broken=[3])
    code = """
        import jax
        def test_a():
            if (0, 5, 3) <= jax.release < (0, 7):
                raise KeyError("first") if jax.release < (0, 6) else OSError("second")
    """
    project.case("jax_1_x", {"test_a": 'role = "bug"'}, code)
    answer = bisect(project, "jax_1", "--write")
    assert sides(answer) == [("0.5.2", "0.5.4"), ("0.5.6", "0.6.0"), ("0.6.0", "0.7.0")]
    assert answer["changes"][0]["untested"] == ["0.5.3"]
    assert answer["changes"][1]["after"]["signature"] == "OSError: second"
    whens = [rule["when"] for rule in answer["known_failures"]["test_a"]]
    assert whens == ["jax>=0.5.4 and jax<0.6.0", "jax>=0.6.0 and jax<0.7.0"]
    results = project.run("--jax", "0.5.2,0.5.4,0.6.0,0.7.0", code=0)
    assert [r["status"] for r in results] == ["passed", "reproduced", "reproduced", "passed"]


def test_a_companion_is_not_blamed_on_jax_and_is_found_by_package(project):
    project.index.publish("lib", "1.5", "2025-04-15")
    project.write("s.py", "import lib\nassert lib.__version__ >= '2', 'old lib'")
    (change,) = bisect(project, "s.py")["changes"]
    assert (change["also_changed"], change["cause"]) == ({"lib": ["1.0", "2.0"]}, "others")
    assert "jax alone does not make the change" in project.jaxbugs("bisect", "s.py", code=0).stdout
    for fixed_jax in ([], ["--jax", "0.5.0"]):
        assert sides(bisect(project, "s.py", "--package", "lib", *fixed_jax)) == [("1.5", "2.0")]


def test_a_flaky_side_is_no_change(project, tmp_path):
    project.write(
        "s.py",
        f"with open({str(tmp_path / 'n')!r}, 'a') as f:\n f.write('x')\n assert f.tell() > 1",
    )
    answer = bisect(project, "s.py", "-j1")
    assert (answer["changes"], answer["unstable"]) == ([], ["main"])


def test_commits_are_bisected_without_touching_the_checkout(project):
    repo = project.folder / "repo"
    commits = []
    for code in ("ok = 1", "ok = 2", "ok = 3", "ok = 0", "ok = False"):
        commits.append(commit_all(write_checkout(repo, "lib", "9.0", code)))
    (repo / "code.py").write_text("uncommitted")
    index = (repo / ".git" / "index").read_bytes()
    project.write("s.py", "import lib\nassert lib.ok")
    answer = bisect(project, "s.py", "--repo", "repo", "--jax", "0.6.0")
    assert sides(answer) == [(commits[2], commits[3])]
    assert answer["changes"][0]["also_changed"] == {}
    assert (repo / ".git" / "index").read_bytes() == index
    assert (git(repo, "rev-parse", "HEAD"), git(repo, "status", "-s")) == (commits[-1], "M code.py")
    assert (
        "no commit 'x'"
        in project.jaxbugs("bisect", "s.py", "--repo", "repo", "--to", "x", code=2).stderr
    )


def test_quick_finds_the_reported_release_and_runs_only_what_it_must(project, tmp_path):
    publish_patches(project, 4)
    log = tmp_path / "runs"
    code = f"""
        import jax
        def note(name):
            with open({str(log)!r}, "a") as file:
                print(name, jax.__version__, file=file)
        def test_a():
            note("bug")
            assert jax.release != (0, 5, 3), "short-lived"
        def test_b():
            note("control")
    """
    roles = {"test_a": 'role = "bug"', "test_b": 'role = "control"'}
    project.case("jax_1_x", roles, code, table='reported = ["jax==0.5.3"]')
    answer = bisect(project, "jax_1", "--quick", "--from", "0.5.1", "--to", "0.5.4")
    assert sides(answer) == [("0.5.2", "0.5.3"), ("0.5.3", "0.5.4")]
    expected = [*(f"bug 0.5.{patch}" for patch in range(1, 5)), "control 0.5.3"]
    assert sorted(log.read_text().splitlines()) == expected


def test_an_earlier_start_widens_the_rule_and_leaves_no_gap(project):
    for minor in (8, 9):
        project.index.publish_jax(f"0.{minor}.0", f"2025-{minor:02}-10")
    rule = 'role = "bug"\nknown_failures = [{ when = "jax>=0.8.0", raises = "AssertionError" }]'
    code = "import jax\ndef test_a(): assert jax.release < (0, 6)"
    case = project.case("x_1", {"test_a": rule}, code)
    project.jaxbugs("bisect", "x_1", "--quick", "--write", "--to", "0.8.0", code=0)
    assert case.read_text().count("when =") == 1 and '"jax>=0.6.0"' in case.read_text()
