"""Columns that are the releases of another package than JAX."""

import json
import shlex

import pytest

from support.project import by, statuses

pytestmark = pytest.mark.shares_environments

RULE = 'role = "bug"\nknown_failures = [{ raises = "AssertionError", match = "old" }]'
CODE = "import lib\ndef test_a(): assert lib.__version__ > '1.0', 'old'"


@pytest.fixture
def project(project):
    project.case("lib_1_x", {"test_a": RULE}, CODE, dependencies=["jax", "lib"])
    project.case("jax_2_other", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    return project


def versions(results):
    return {r["column"]: (r["packages"]["lib"], r["packages"]["jax"]) for r in results}


def test_each_release_has_its_own_era_unless_jax_is_fixed(project):
    flags = "--package", "Lib", "--versions", "1.0..2.0"
    in_eras = {"lib 1.0": ("1.0", "0.6.0"), "lib 2.0": ("2.0", "0.7.0")}
    assert versions(project.run(*flags, code=1)) == in_eras
    results = project.run(*flags, "--jax", "0.5.0", code=1)
    assert versions(results) == {"lib 1.0": ("1.0", "0.5.0"), "lib 2.0": ("2.0", "0.5.0")}
    assert "lib 2.0" in (project.folder / "reports/index.html").read_text()
    project.jaxbugs(*shlex.split(by(results, "column")["lib 2.0"]["command"])[1:], code=1)
    assert versions(project.results("reports/repeat")) == {"lib 2.0": ("2.0", "0.5.0")}


def test_accept_names_the_package(project):
    project.run("--package", "lib", "--versions", "1.0,2.0,latest", code=1)
    assert 'when = "lib<2' in project.jaxbugs("accept", code=0).stdout
    project.run(code=0)


def test_matrix_columns_are_locked_sharded_and_remembered(project):
    project.write("matrix.yaml", "jax: [0.5.0, {package: lib, versions: 1.0..2.0}]\nbackends: cpu")
    project.jaxbugs("lock", code=0)
    assert '"lib==2.0"' in (project.folder / "locks/lib-2.0.toml").read_text()
    project.jaxbugs("lock", "--check", code=0)
    for part in "12":
        project.jaxbugs("run", "--shard", f"{part}/2", "--out", part)
    project.jaxbugs("report", "1", "2", "--history", "history", code=1)
    assert statuses(project.results(), "case", "column") == {
        ("jax_2_other", "0.5.0"): "passed",
        ("lib_1_x", "0.5.0"): "reproduced",
        ("lib_1_x", "lib 1.0"): "reproduced",
        ("lib_1_x", "lib 2.0"): "passed",
    }
    project.case(
        "lib_1_x", {"test_a": RULE}, CODE.replace("1.0", "2.0"), dependencies=["jax", "lib"]
    )
    project.run("--history", "history", code=0)
    changes = json.loads((project.folder / "reports/results.json").read_text())["changes"]
    assert [change["column"] for change in changes] == ["lib 2.0"]


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--package", "lib"], "go together"),
        (["--package", "lib", "--versions", "2.5"], "did you mean '2.0'"),
        (["--package", "lbi", "--versions", "1.0"], "check the name"),
        (["--package", "lib", "--versions", "1.0", "--jax", "0.5.0,0.6.0"], "name one"),
        (["jax_2", "--package", "lib", "--versions", "1.0"], "no case here uses lib"),
    ],
)
def test_bad_flags_get_their_remedy(project, flags, remedy):
    assert remedy in project.jaxbugs("run", *flags, code=2).stderr
