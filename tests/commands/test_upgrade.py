"""`jaxbugs upgrade`, with the real pytest and xdist beside a tiny jax."""

import json

import pytest
from junitparser import JUnitXml

from support.project import write_checkout

pytestmark = pytest.mark.shares_environments

JAX = """
import warnings
_switch = os.environ.get("JAX_NEW_DRAWS", str(release >= (0, 7))).lower() == "true"
config = types.SimpleNamespace(values={"jax_new_draws": _switch})
draw = 0.75 if _switch else 0.25
if release < (0, 6):
    tree_map = print
def aging():
    if release >= (0, 6):
        warnings.warn("jax.aging is deprecated", DeprecationWarning, stacklevel=2)
"""


@pytest.fixture
def index(index):
    index.reset()
    index.publish_pytest()
    for version, month in (("0.5.0", "01"), ("0.5.1", "02"), ("0.6.0", "04"), ("0.7.0", "07")):
        index.publish_jax(version, f"2025-{month}-10", JAX)
    index.publish("helper", "1.0", "2025-01-01")
    return index


def upgrade(project, *arguments, code):
    return json.loads(project.jaxbugs("upgrade", "--json", *arguments, code=code).stdout)


def files_of(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_breaks_are_grouped_by_cause_and_traced_to_their_release(project):
    project.write("requirements.txt", "jax==0.5.0")
    project.write("tests/requirements.txt", "helper")
    project.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef old(): return 0.25")
    project.write("tests/test_gone.py", "from jax import tree_map\ndef test_import(): pass")
    tests = """
        import helper, jax, pytest
        def test_map(): jax.tree_map
        def test_draw(old): assert jax.draw == pytest.approx(old)
        def test_aging(): jax.aging()
        def test_never(): raise KeyError("<b>")
    """
    project.write("tests/test_model.py", tests)
    said = project.jaxbugs("upgrade", "-j", 1, "--out", "out", code=1).stdout
    answer = json.loads((project.folder / "out/upgrade.json").read_text())
    removed, default = answer["breaks"]
    assert removed["tests"] == ["tests/test_gone.py::test_import", "tests/test_model.py::test_map"]
    assert (removed["cause"], removed["first_bad"]) == ("removed api", "0.6.0")
    assert removed["error"]["replacement"] == "jax.tree.map"
    assert (default["cause"], default["first_bad"]) == ("changed default", "0.7.0")
    assert (default["restored_by"], default["difference"]) == ([{"JAX_NEW_DRAWS": "false"}], 0.5)
    assert (answer["from"], answer["newest_safe"], answer["whole_runs"]) == ("0.5.0", "0.5.1", 3)
    assert answer["already_failing"] == ["tests/test_model.py::test_never"]
    assert answer["deprecations"][0]["used_at"] == ["tests/test_model.py:5"]
    assert said.startswith("jax 0.7.0 breaks 3 of the 4 tests of project, by 2 causes.")
    assert "`KeyError: '<b>'`" in (project.folder / "out/upgrade.md").read_text()
    report = JUnitXml.fromfile(str(project.folder / "out/upgrade.xml"))
    assert (report.tests, report.failures, report.skipped) == (5, 3, 1)


def test_a_crash_or_a_hang_costs_one_test_and_the_folder_stays_as_it_is(project):
    write_checkout(project.folder, "mine", "1.0", "value = 1", requires=["jax<0.7"])
    tests = """
        import os, pathlib, time, mine
        def test_crash(): os.abort()
        def test_hang(): time.sleep(60)
        def test_writes():
            assert not pathlib.Path("made").exists() and mine.value == 1
            assert os.environ["PYTEST_XDIST_WORKER"]
            pathlib.Path("made").touch()
    """
    project.write("test_all.py", tests)
    # It would hide the module of that name from pytest.
    (project.folder / "code.py").write_text("value = 1\nInteractiveConsole = object")
    before = files_of(project.folder)
    answer = upgrade(project, "-j", 2, "--timeout", 3, code=0)
    assert (answer["verdict"], answer["from"], answer["newest_safe"]) == ("safe", "0.6.0", "0.7.0")
    assert answer["reasons"] == {
        "test_all.py::test_crash": "SIGABRT",
        "test_all.py::test_hang": "it hung",
    }
    assert (answer["passed_after"], answer["forbidden_by"]) == (1, ["jax<0.7"])
    assert files_of(project.folder) == before


def test_a_suite_that_cannot_load_is_told_once_with_the_remedy(project):
    project.write("conftest.py", "import absent")
    project.write("test_it.py", "def test_it(): pass")
    project.write("requirements-test.txt", "absent")
    assert "pass --no-test-deps" in project.jaxbugs("upgrade", "-j", 1, code=3).stdout
    said = project.jaxbugs("upgrade", "-j", 1, "--no-test-deps", code=3).stdout
    assert "no test passes even on jax 0.6.0" in said and "or pass --with absent." in said


def test_a_stopped_command_goes_on_without_running_a_test_twice(project, tmp_path):
    log = tmp_path / "ran"
    tests = f"""
        import os, pathlib, signal, time, jax, pytest
        def test_first():
            with open({str(log)!r}, "a") as log:
                print(jax.__version__, file=log)
        def test_second():
            if jax.release >= (0, 7):
                if "STOP" in os.environ:
                    os.kill(os.getppid(), signal.SIGINT)
                    time.sleep(60)
                pytest.skip("too new")
    """
    project.write("test_it.py", tests)
    command = "upgrade", "-j", 1, "--json", "--out", "out"
    stopped = json.loads(project.jaxbugs(*command, env={"STOP": "1"}, code=130).stdout)
    assert (stopped["verdict"], stopped["stopped_by"]) == ("inconclusive", "interrupt")
    assert upgrade(project, "--budget", 0, code=3)["stopped_by"] == "budget"
    answer = json.loads(project.jaxbugs(*command, code=3).stdout)
    assert (answer["not_run"], answer["stopped_by"]) == (["test_it.py::test_second"], None)
    assert log.read_text().split() == ["0.6.0", "0.7.0"]


def test_a_checkout_of_jax_is_held_against_the_newest_release(project, tmp_path):
    checkout = write_checkout(tmp_path / "branch", "jax", "0.8.0.dev0", "draw = 0.75")
    project.write("test_it.py", "import jax\ndef test_it(): jax.aging()\ndef test_no(): 1 / 0")
    answer = upgrade(project, "-j", 1, "--with", checkout, "--", "-k", "not test_no", code=1)
    assert (answer["from"], answer["to"], answer["already_failing"]) == ("0.7.0", "from branch", [])
    assert answer["breaks"][0]["first_bad"] == "from branch"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cases"], "is no project's folder"),
        (["--from", "0.7.0", "--to", "0.6.0"], "comes before 0.7.0"),
        (["--to", "0.5.0"], "no release of jax comes before"),
        (["--out", "taken"], "is not as jaxbugs wrote it"),
    ],
)
def test_bad_input_is_refused(project, arguments, words):
    project.write("test_it.py", "def test_it(): pass")
    project.write("taken/upgrade.md", "Mine")
    assert words in project.jaxbugs("upgrade", *arguments, code=2).stderr
