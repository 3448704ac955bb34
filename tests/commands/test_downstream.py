"""`jaxbugs downstream`, from a source archive and a repository to the nightly's page."""

import json
import sys

import pytest
import yaml

from support.nights import JOBS
from support.project import commit_all, git
from support.workflow_steps import run_step

pytestmark = pytest.mark.shares_environments


def test_shards_fill_one_folder_that_the_page_shows(project):
    index = project.index
    index.publish_pytest()
    tests = "import jax\ndef test_it(): assert jax.release < (0, 7), '<i>new</i>'"
    archive = project.write("../lib-3.0/test_lib.py", tests).parent
    index.publish_source(archive, "2025-07-20")
    repository = project.write("../other/tests/test_other.py", "def test_it(): pass").parents[1]
    commit_all(repository)
    git(repository, "tag", "other-1.0")
    for name in ("other", "bare"):
        index.publish(name, "1.0", "2025-01-01")
    other = {"name": "other", "repository": repository.as_uri(), "tag": "other-{version}"}
    nightly = {"name": "nightly", "jax": "latest", "pre": True, "index": index.url}
    matrix = {"jax": [nightly], "downstream": ["lib", other, "bare", "lost"]}
    project.write("matrix.yaml", yaml.safe_dump(matrix))

    said = project.jaxbugs("downstream", "--shard", "1/2", "-j", 1, code=1).stdout
    assert said.startswith("jax 0.7.0 breaks lib. Cannot tell whether it breaks bare.")
    assert "bare 1.0 has no source archive; name its repository" in said
    again = project.jaxbugs("downstream", "LIB", "--json", code=1)
    assert "--fresh runs it" in again.stderr
    assert json.loads(again.stdout)["libraries"][0]["answer"]["newest_safe"] == "0.6.0"
    assert "budget ran out" in project.jaxbugs("downstream", "other", "--budget", 0, code=3).stdout

    project.program("jaxbugs", f'exec "{sys.executable}" -m harness "$@" -j 1')
    steps, variables = JOBS["downstream"]["steps"], project.env | {"SHARD": "2/4"}
    run_step(steps, "Run the libraries' own tests", project.folder, variables)
    (project.folder / "downstream/other.json").rename(
        project.folder / "libraries/downstream/other.json"
    )
    issue = 'issue = "https://example.invalid/1"'
    project.case("lib_1", {"test_a": 'role = "control"'}, "def test_a(): pass", table=issue)
    project.run_here(code=0)
    page = (project.folder / "reports/index.html").read_text()
    assert "It breaks none of the tests run of other." in page
    assert "No answer came for lost." in page
    assert "&lt;i&gt;new" in page and "<i>new" not in page


def test_bad_input_is_refused(project):
    assert "lists no library" in project.jaxbugs("downstream", code=2).stderr
    project.write("matrix.yaml", "jax: latest\ndownstream: [lib]")
    assert "did you mean 'lib'" in project.jaxbugs("downstream", "libb", code=2).stderr
    mine = project.write("out/lib.json", "{}")
    assert "not as jaxbugs wrote" in project.jaxbugs("downstream", "--out", "out", code=2).stderr
    assert mine.read_text() == "{}"
