"""Cases outside JAX: columns of their own, required programs, and a build step."""

import pytest

from support.project import statuses

TABLE = """
    programs = ["cc"]
    build = "build"
    columns = [
      { name = "v1", with = ["lib==1.0"], env = { LIMIT = "3" } },
      { name = "v2", with = ["lib"], era = "2025-05-01", env = { LIMIT = "9" } },
    ]
"""
SCENARIOS = {
    "test_four": """
        role = "bug"
        known_failures = [{ when = "lib<2", raises = "CalledProcessError", match = "SIGABRT" }]
    """,
    "test_three": 'role = "control"',
}
PROGRAM = "#include <stdlib.h>\nint main(int n, char **v) { if (atoi(v[1]) > LIMIT) abort(); }"


def add_case(project, log, program=PROGRAM, table=TABLE):
    code = f"""
        import os, pathlib, subprocess
        def build():
            with open({str(log)!r}, "a") as file: file.write("built ")
            pathlib.Path("p.c").write_text({program!r})
            subprocess.run(["cc", "-DLIMIT=" + os.environ["LIMIT"], "p.c", "-o", "p"], check=True)
        def call(n): subprocess.run([os.environ["JAXBUGS_BUILD_DIR"] + "/p", n], check=True)
        def test_four(): call("4")
        def test_three(): call("3")
    """
    project.case("native_1_x", SCENARIOS, code, dependencies=[], table=table)


@pytest.mark.needs("cc")
def test_own_columns_build_once_and_install_no_jax(project, tmp_path):
    add_case(project, tmp_path / "log")
    project.run("native_1", code=0)
    results = [r for r in project.run("native_1", "--fresh", code=0) if r["role"] == "bug"]
    assert [(r["column"], r["status"], r["packages"]) for r in results] == [
        ("v1", "reproduced", {"lib": "1.0"}),
        ("v2", "passed", {"lib": "2.0"}),
    ]
    assert (tmp_path / "log").read_text() == "built built "


@pytest.mark.needs("cc")
def test_a_failed_build_is_an_error_even_with_the_bugs_exception(project, tmp_path):
    add_case(project, tmp_path / "log", program="not C")
    results = project.run("native_1", "--jax", "v1", code=3)
    assert statuses(results, "scenario") == {"test_four": "error", "test_three": "error"}
    assert "the build step failed" in results[0]["detail"]
    assert "p.c:1" in results[0]["detail"]


def test_it_runs_only_by_name_or_profile_and_skips_without_its_programs(project, tmp_path):
    project.write("matrix.yaml", "jax: [0.5.0]\nprofiles: {full: {jax: [0.5.0, own]}}")
    project.case("jax_1_x", {"test_a": 'role = "bug"'}, "def test_a(): pass")
    add_case(project, tmp_path / "log", table=TABLE.replace('"cc"', '"no-such-compiler"'))
    assert {result["case"] for result in project.run(code=0)} == {"jax_1_x"}
    native = [r for r in project.run("--profile", "full", code=0) if r["case"] == "native_1_x"]
    assert [(r["status"], r["detail"]) for r in native] == [
        ("skipped", "needs no-such-compiler, not found on PATH")
    ] * 4
