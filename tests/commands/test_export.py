"""`jaxbugs export`: a case as a file for another project's test suite."""

import subprocess
import sys

CODE = """
import os
def test_bug(): assert os.environ.get("MODE") != "broken"
def test_control(): assert "MODE" not in os.environ
def test_other(): pass
if __name__ == "__main__":
    test_bug()
"""


def test_plain_pytest_shows_the_bug_with_its_variables(project):
    scenarios = {
        "test_bug": 'role = "bug"\nenv = { MODE = "broken" }',
        "test_control": 'role = "control"',
        "test_other": 'role = "workaround"',
    }
    project.case("x_1", scenarios, CODE, table='issue = "https://example.invalid/1"')
    text = project.jaxbugs("export", "x_1", "--scenario", "test_bug", code=0).stdout
    assert "https://example.invalid/1" in text
    assert not any(ours in text for ours in ("///", "jaxbugs", "__main__", "test_other"))
    command = [sys.executable, "-m", "pytest", "-q", project.write("test_it.py", text)]
    said = subprocess.run(command, cwd=project.folder, capture_output=True, text=True).stdout
    assert "FAILED test_it.py::test_bug" in said and "1 failed, 1 passed" in said
