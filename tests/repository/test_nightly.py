from harness.corpus.matrix import load_matrix
from harness.corpus.requirements import name_of
from harness.corpus.workspace import Workspace

from support.nights import JOBS
from support.paths import REPOSITORY


def test_the_report_waits_for_no_gpu():
    assert JOBS["report"]["needs"] == ["cpu", "libraries", "downstream"]
    assert {job["runs-on"] for job in JOBS.values()} == {"ubuntu-latest"}


def test_the_nightly_profile_holds_the_full_one_and_that_of_the_gpu():
    matrix = load_matrix(REPOSITORY / "matrix.yaml")
    gpu, full, nightly = (
        {(entry.name, entry.jax, entry.cases) for entry in matrix.profile(name).entries}
        for name in ("gpu", "full", "nightly")
    )
    assert gpu < full < nightly


def test_a_branch_column_runs_every_case_that_depends_on_its_package():
    workspace = Workspace(REPOSITORY, REPOSITORY / "matrix.yaml", REPOSITORY / "locks")
    entries = load_matrix(workspace.matrix).profile("nightly").entries
    branches = {e.name.removesuffix("-main"): e for e in entries if e.name.endswith("-main")}
    assert branches
    cases = workspace.select()
    for package, entry in branches.items():
        listed = {path.stem for pattern in entry.cases for path in workspace.match(pattern)}
        users = {case.id for case in cases if package in map(name_of, case.dependencies)}
        assert users <= listed, f"add {users - listed} to the cases of {entry.name} in matrix.yaml"
