"""`jaxbugs triage`, on a library whose bug is in one release."""

import json
import signal

import pytest

from support.broken_library import BAD, GOOD, ON_BAD, add_broken_library
from support.project import commit_all, git, write_checkout

pytestmark = pytest.mark.shares_environments


@pytest.fixture
def project(project):
    add_broken_library(project)
    return project


def test_triage_names_the_package_and_its_commit(project, tmp_path):
    repo = tmp_path / "lib"
    write_checkout(repo, "lib", "2.0.1", GOOD)
    commit_all(repo)
    git(repo, "tag", "v2.0.1")
    for version, code, subject in (
        ("2.0.2", GOOD, "Harmless"),
        ("2.0.3", BAD, "Halve `less` (#12)"),
        ("2.1", BAD, "Release"),
    ):
        write_checkout(repo, "lib", version, code)
        commit_all(repo, subject)
    git(repo, "tag", "v2.1")
    project.index.publish("lib", "2.0.1", "2025-04-20", code=GOOD)
    said = project.jaxbugs(
        "triage", "long.py", *ON_BAD, "--repo", repo, "--out", "t", "--json", code=0
    )
    answer = json.loads(said.stdout)
    assert (answer["conclusion"], answer["latest"]["status"]) == ("reproduced", "passed")
    began = answer["changes"][0]
    assert began["commit"], answer["reply"]
    assert (began["package"], began["commit_details"]["pull_request"]) == ("lib", "#12"), (
        said.stderr
    )
    assert "lib.half(2)" in answer["reduced"] and "lib.half(2)" in answer["reply"]
    assert "`` Halve `less` (#12) ``" in (project.folder / "t" / "reply.md").read_text()
    assert list((project.folder / "t" / "cases").glob("*.py"))
    assert not list((project.folder / "cases").iterdir())


def test_triage_of_what_does_not_fail_lists_what_was_tried(project):
    project.write("fine.py", "import jax\nassert jax.release")
    answer = json.loads(project.jaxbugs("triage", "fine.py", "--yes", "--json", code=1).stdout)
    assert answer["conclusion"] == "not reproduced" and "passes on jax 0.7.0" in answer["reply"]
    assert "It passed all 20 runs; a failure in under 14% of runs may be missed" in answer["reply"]


@pytest.mark.parametrize("message", ["bad shape", "another bug"])
def test_triage_of_a_script_without_versions_looks_where_cases_of_its_functions_fail(
    project, message
):
    rule = f'role = "bug"\nknown_failures = [{{ raises = "ValueError", match = "{message}" }}]'
    table = 'apis = ["lib.half"]\nreported = ["jax==0.6.0"]'
    project.case("lib_1", {"test_a": rule}, "def test_a(): pass", table=table)
    is_known = message == "bad shape"
    flags = ("--from", "0.6.0", "--to", "0.6.0", "--no-reduce", "--yes", "--json")
    answer = json.loads(project.jaxbugs("triage", "long.py", *flags, code=int(not is_known)).stdout)
    assert "- With no version named: " in answer["reply"] and "As reported" not in answer["reply"]
    if is_known:
        assert (answer["known"], answer["reported"]["version"]) == (["lib_1"], "0.6.0")
    else:
        assert "no known failure showed on jax 0.6.0; name a release with --jax" in answer["reply"]


def test_triage_of_a_wrong_value_points_at_the_cases_of_its_function(project):
    rule = """role = "bug"\nknown_failures = [{ raises = "AssertionError", match = "halved" }]"""
    link = "https://example.invalid/lib/issues/1"
    for id, api, issue in (
        ("lib_1", "lib.half", link),
        ("lib_2", "lib.check", link),
        ("lib_3", "lib.half", f"{link}/[a](b)"),
    ):
        table = f"apis = [{api!r}]\nissue = {issue!r}"
        project.case(id, {"test_a": rule}, "def test_a(): pass", table=table)
    project.write("w.py", "import jax\nfrom lib import half\nassert half(1) == 0.5, 'odd'")
    flags = ("--from", "0.6.0", "--to", "0.6.0", "--no-reduce", "--json")
    answer = json.loads(project.jaxbugs("triage", "w.py", *ON_BAD, *flags, code=0).stdout)
    assert (answer["known"], answer["related"]) == ([], ["lib_1", "lib_3"])
    assert f"it calls: `lib_1` ({link}) and `lib_3` (`{link}/[a](b)`)." in answer["reply"]


def test_triage_of_a_report_that_the_corpus_has_leaves_the_corpus_as_it_is(project):
    def corpus():
        return {path: path.read_bytes() for path in project.folder.glob("[ce]*/long.*")}

    project.jaxbugs("add", "long.py", *ON_BAD, code=0)
    before = corpus()
    flags = ("--from", "0.6.0", "--to", "0.6.0", "--no-reduce", "--json")
    answer = json.loads(project.jaxbugs("triage", "long.py", *ON_BAD, *flags, code=0).stdout)
    assert answer["known"] == ["long"] and len(before) == 2 and corpus() == before


ONE_RELEASE = ("--from", "0.6.0", "--to", "0.6.0", "--json")


def test_out_keeps_the_files_that_it_did_not_write(project):
    for name in ("reply.md", "reduced.py"):
        mine = project.write(f"{name}_folder/{name}", "mine")
        said = project.jaxbugs("triage", "long.py", *ON_BAD, "--out", mine.parent, code=2).stderr
        assert f"{name} exists" in said and mine.read_text() == "mine"


def test_a_reply_shows_the_values_and_says_that_its_reduction_is_unfinished(project):
    project.write("w.py", "import jax, lib\nprint(1)\nassert lib.half(1) == 0.5")
    with project.start("triage", "w.py", *ON_BAD, *ONE_RELEASE) as process:
        next(line for line in process.stderr if "lines after" in line)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=120)[0])
    assert [(each["value"], each["dtype"]) for each in answer["values"]] == [
        ("1", "int"),
        ("0.5", "float"),
    ]
    assert "`lib.half(1) = 1 (int)` with `0.5 (float)`" in answer["reply"]
    assert "The reduction was interrupted" in answer["reply"] and answer["partial"] == []


def test_an_interrupted_reply_says_that_it_is_partial(project):
    with project.start("triage", "long.py", *ON_BAD, "--out", "t") as process:
        next(line for line in process.stdout if line.startswith("As reported"))
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=120)
    reply = (project.folder / "t" / "reply.md").read_text()
    assert process.returncode == 130 and "**This reply is partial.**" in reply
    assert "where it changed and reduced." in reply


def test_a_flaky_script_gets_a_rate(project, tmp_path):
    # Every third run fails, and the first does not.
    code = f"""
        import jax, os, tempfile
        tempfile.mkstemp(dir={str(tmp_path / "runs")!r})
        if len(os.listdir({str(tmp_path / "runs")!r})) % 3 == 0: raise KeyError("now")
    """
    (tmp_path / "runs").mkdir()
    project.write("flaky.py", code)
    flags = "--no-confine", "--no-reduce", "-j1", "--budget", "0"
    answer = json.loads(project.jaxbugs("triage", "flaky.py", *ON_BAD, *ONE_RELEASE, *flags).stdout)
    assert answer["conclusion"] != "not reproduced"
    assert answer["runs"]["runs"] == 20 and answer["runs"]["failures"] in (6, 7)
    assert "It is flaky: it failed in " in answer["reply"]


def test_a_first_line_alone_names_no_duplicate(project):
    rule = 'role = "bug"\nknown_failures = [{ raises = "ValueError", match = "bad shape" }]'
    code = "import jax, lib\ndef test_a(): lib.check(0)"
    header = {"dependencies": ["jax", "lib"], "table": 'apis = ["lib.check"]'}
    project.case("lib_1", {"test_a": rule}, code, **header)
    said = project.jaxbugs("triage", "long.py", *ON_BAD, *ONE_RELEASE, "--no-reduce", code=0)
    assert json.loads(said.stdout)["known"] == []
