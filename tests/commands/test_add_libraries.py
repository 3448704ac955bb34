"""`add` and `triage` beside a table of libraries."""

import json

import pytest

from harness.corpus.loading import load_case
from harness.expectations.libraries import measured
from harness.expectations.libraries.jax_names import NameGroup, StoredNames

from support.library_table import COLUMNS, row, table_of

pytestmark = pytest.mark.shares_environments

# Releases 1.5 and 3.5 use a name that JAX lacks. Only 2.6 has the bug mended.
LIB = """
import jax
if __version__ in ("1.5", "3.5"): jax.old
def area(side): return side * side + (__version__ != "2.6")
"""
REPORT = "```python\nimport lib\nassert lib.area(0) == 0, 'not empty'\n```\njax 0.5.0"


@pytest.fixture
def project(project):
    for version, month in (("1.5", 2), ("2.5", 5), ("2.6", 6), ("3.5", 8)):
        project.index.publish("lib", version, f"2025-0{month}-01", LIB)
    folder = project.folder / "libraries" / "measured"
    table_of(folder, lib=[row("1.5", "+..+ii"), row("2.5", "+....+"), row("2.6", "+....+")])
    groups = [NameGroup("jax", {"0.1.0": "present", "0.5.0": "absent"}, ("old",))]
    names = StoredNames(COLUMNS, groups, {"jax.old": "Use jax.new."})
    measured.write(folder / measured.NAMES_FILE, names, 2)
    return project


def triage(project, code):
    flags = ["--yes", "--no-confine", "--no-reduce", "--json", "--budget", "0.01"]
    return json.loads(project.jaxbugs("triage", "issue.md", *flags, code=code).stdout)


def test_a_companion_that_cannot_run_gives_way_to_one_that_can(project):
    project.write("issue.md", REPORT)
    told = project.jaxbugs("add", "issue.md", "--yes", code=0).stdout
    assert load_case(project.folder / "cases" / "issue.py").reported == ("jax==0.5.0", "lib==2.5")
    assert "It passes on jax 0.6.0, lib 2.6. On jax 0.7.0 it ends otherwise" in told


def test_triage_looks_past_a_library_that_cannot_run_on_the_newest_jax(project):
    project.write("issue.md", REPORT)
    answer = triage(project, 0)
    assert (answer["latest"]["status"], answer["newest_that_runs"]["status"]) == (
        "failed",
        "passed",
    )
    assert "are known to run on: passes on jax 0.6.0 (lib 2.6" in answer["reply"]


def test_a_removed_name_makes_no_case(project):
    error = "ImportError: cannot import name 'old' from 'jax'"
    project.write("issue.md", f"```python\nfrom jax import old\n```\n{error}\n\njax 0.5.0")
    told = project.jaxbugs("add", "issue.md", "--yes", code=1).stderr
    assert "deliberate removal" in told and "in jax 0.5.0; its replacement is jax.new." in told
    assert not list(project.folder.glob("cases/*"))
    answer = triage(project, 3)
    assert [each["replacement"] for each in answer["removed"]] == ["jax.new"]
    assert "As reported: fails on jax 0.5.0" in answer["reply"]


def test_the_library_that_uses_a_removed_name_is_named(project):
    project.write("script.py", "import lib")
    told = project.jaxbugs("add", "script.py", "--jax", "0.5.0", code=1)
    assert "This release of lib still uses it" in told.stderr
    assert "Tried jax 0.5.0; jax 0.5.0, lib 2.5." in told.stdout
