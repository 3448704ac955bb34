"""Conditions on the platform and the machine, and locks that were made on another."""

from harness.corpus.conditions import THIS_SYSTEM

RULE = 'role = "bug"\nknown_failures = [{ raises = "AssertionError", match = "wrong" }]'
OTHER = "x86_64" if THIS_SYSTEM.machine == "aarch64" else "aarch64"


def test_a_first_run_on_another_machine_changes_only_what_that_machine_expects(project, tmp_path):
    code = f"import os\ndef test_a(): assert os.access({str(tmp_path / 'mended')!r}, 0), 'wrong'"
    project.case("x_1", {"test_a": RULE}, code)
    project.run(code=0)
    stored = project.folder / "reports/results.json"
    stored.write_text(stored.read_text().replace(f'"{THIS_SYSTEM.machine}"', f'"{OTHER}"'))
    project.jaxbugs("accept", code=0)
    (tmp_path / "mended").touch()
    assert {r["news"] for r in project.run("--fresh", code=1)} == {"first observation"}
    assert f'"machine!={THIS_SYSTEM.machine}"' in project.jaxbugs("accept", code=0).stdout
    project.run(code=0)
    (tmp_path / "mended").unlink()
    assert {r["news"] for r in project.run("--fresh", code=1)} == {"regressed"}


def test_a_platform_that_would_get_older_packages_is_skipped_with_the_reason(project):
    project.index.publish("native", "1.0", "2024-01-01")
    project.index.publish(
        "native", "2.0", "2025-05-01", tag=f"py3-none-manylinux_2_17_{THIS_SYSTEM.machine}"
    )
    project.case("x_1", {"test_a": RULE}, "def test_a(): pass", dependencies=["jax", "native"])
    project.jaxbugs("lock", code=0)
    said = project.jaxbugs("lock", "--platform", "darwin-arm64", code=0).stdout
    assert "skipped: x_1 on 0.6.0" in said and "native 1.0 in place of 2.0" in said
    assert "1 of 2 locked cells resolve" in said
