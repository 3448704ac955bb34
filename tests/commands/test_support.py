"""The shortcuts that the other tests take hide nothing."""

import pytest

from harness.cli import jaxbugs

from support.project import UNMEASURED

BUG = {"test_a": 'role = "bug"'}


@pytest.mark.shares_environments
@pytest.mark.parametrize("answer", [1, 2])
def test_a_shared_cache_has_no_other_tests_code_or_results(project, answer):
    project.index.publish("lib", "1.1", "2025-01-21", f"answer = {answer}")
    code = "import lib\ndef test_a(): raise KeyError(lib.answer)"
    project.case("a_1", BUG, code, dependencies=["lib"])
    [result] = project.run("--jax", "0.5.0", code=1)
    assert (result["detail"], result["cached"]) == (f"KeyError: {answer}", False)


@pytest.mark.parametrize("command", jaxbugs.list_commands(None))
def test_each_command_imports_in_a_new_interpreter(project, command):
    """A warm interpreter has imported every module, and so would hide a circle of imports."""
    with project.start(command, "--help", env=UNMEASURED) as process:
        stdout, stderr = process.communicate()
    assert (process.returncode, stderr) == (0, "") and f"jaxbugs {command}" in stdout
