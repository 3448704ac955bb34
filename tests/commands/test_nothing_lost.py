"""No command loses a user's files or reports, leaks a secret, or hangs on a pattern."""

import os
import re
import sys

import pytest

from support.local_index import build_wheel

BUG = 'role = "bug"'
HERE = ("--use-env", sys.executable, "--backend", "cpu")


def test_clean_leaves_what_it_did_not_make(project):
    folders = ("results", "index", "wheels", "conda", "bytecode", "environments")
    mine = [project.cache / f / name for f in folders for name in ("a.json", "b.use", "b/c.txt")]
    for file in [*mine, project.cache / "durations.json"]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
    project.run(code=0)
    assert "kept" not in project.jaxbugs("clean", code=0).stdout
    assert {file.read_text() for file in [*mine, project.cache / "durations.json"]} == {"mine"}
    assert not project.run(code=0)[0]["cached"]


@pytest.mark.parametrize("outlet", ["closed pipe", "/dev/full"])
def test_the_reports_are_written_though_nothing_can_be_printed(project, outlet):
    project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, open("/dev/full", "w") as full:
        stream = pipe if outlet == "closed pipe" else full
        project.jaxbugs("run", *HERE, stdout=stream, stderr=stream, code=0)
        project.jaxbugs("list", stdout=stream, code=0 if stream is pipe else 3)
    assert project.results()[0]["status"] == "passed"


def test_the_reports_are_replaced_as_one_set(project):
    project.case("a_1", {"test_a": BUG}, "def test_a(): pass")
    project.run_here(code=0)
    before = {path: path.read_bytes() for path in (project.folder / "reports").iterdir()}
    project.case("a_1", {"test_a": BUG}, "def test_a(): 1 / 0")
    # Room for the results alone.
    done = project.with_small_files(10_000, "run", *HERE, code=3)
    assert "REGRESSED" in done.stdout
    assert {path: path.read_bytes() for path in (project.folder / "reports").iterdir()} == before


def all_text(project, *finished):
    folders = (project.folder / "reports", project.folder / "cases", project.cache / "results")
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    return "".join([*(f.read_text() for f in files), *(d.stdout + d.stderr for d in finished)])


def test_a_secret_variable_reaches_the_script_and_nothing_else(project):
    code = (
        "import os\nprint(os.environ['API_TOKEN'])\nraise KeyError(os.environ['API_TOKEN'] + '!')"
    )
    project.write("s.py", code)
    flags = ("--env", "API_TOKEN=swordfish-77-x", "--env", "MODE=plain")
    runs = [
        project.jaxbugs("run", "s.py", *flags, code=0),
        project.jaxbugs("bisect", "s.py", "--quick", "--json", *flags, code=0),
        project.jaxbugs("add", "s.py", *flags, code=0),
    ]
    assert "swordfish" not in all_text(project, *runs)
    result = project.results()[0]
    assert result["detail"] == "KeyError: '***!'"
    assert '--env "API_TOKEN=$API_TOKEN" --env MODE=plain' in result["command"]


def test_a_secret_in_a_url_is_neither_printed_nor_stored(project):
    name, data = build_wheel("extra", "1.0")
    project.index.files[f"{name}?token=swordfish"] = data
    url = project.index.url.replace("://", "://me:hunter22@") + f"/{name}?token=swordfish"
    project.write("s.py", "raise KeyError('k')")
    runs = [
        project.jaxbugs("run", "s.py", "--with", url, code=0),
        project.jaxbugs(
            "run", "s.py", "--with", url.replace("extra", "gone"), "--out", "reports/b"
        ),
        project.jaxbugs("run", "s.py", "--with", url.replace("http", "ftp"), code=2),
        project.jaxbugs("check", "s.py", "--fix", url, "--markdown", code=1),
        project.jaxbugs("add", "s.py", "--with", f"extra @ {url}", code=0),
    ]
    assert not re.search("swordfish|hunter22", all_text(project, *runs))


@pytest.mark.parametrize("pattern", [r"^(\w+\s?)+$", r"^(a|aa)+\1$"])
def test_a_pattern_that_would_hang_is_an_error_that_names_it(project, pattern):
    rule = f"\nknown_failures = [{{ raises = \"ValueError\", match = '{pattern}' }}]"
    project.case("a_1", {"test_a": BUG + rule}, "def test_a(): raise ValueError('a' * 90 + '!')")
    [result] = project.run_here(code=3)
    assert result["status"] == "error" and pattern in result["detail"]


def test_clean_shows_and_frees_the_clones_but_no_other_repository(project):
    ours, theirs = (project.cache / "repositories" / name / ".git" for name in ("optax", "mine"))
    for folder in (ours, theirs):
        folder.mkdir(parents=True)
        (folder / "pack").write_bytes(os.urandom(2_000_000))
    assert " 2.0 MB  clones" in project.jaxbugs("clean", "--dry-run", code=0).stdout
    assert "Freed 2.0 MB" in project.jaxbugs("clean", code=0).stdout
    assert (ours.exists(), theirs.exists()) == (False, True)
