"""Users' pytest and unittest files: pytest collects and runs them, a process for each test."""

import json
import shlex

import pytest

from support.project import by, statuses

pytestmark = pytest.mark.shares_environments

MIXED = """
    import unittest, warnings
    import pytest

    @pytest.mark.parametrize("size", [1, 2], ids=["small", "a::b [c]"])
    def test_size(size, limit): assert size <= limit
    @pytest.mark.skip(reason="not today")
    def test_marked(): assert False
    def test_needs(): pytest.importorskip("absent")
    @pytest.mark.xfail
    def test_known(): assert False
    @pytest.mark.xfail(strict=True)
    def test_surprise(): pass
    @pytest.mark.filterwarnings("error")
    def test_warns(): warnings.warn("loud")
    def test_plugin(mocker): pass
    def test_teardown(request): request.addfinalizer(lambda: 1 / 0)
    class TestGroup:
        def test_ok(self): pass
        def test_bad(self):
            with pytest.raises(KeyError): pass
    class Old(unittest.TestCase):
        def test_parts(self):
            for n in (0, 1, 0):
                with self.subTest(n): self.assertEqual(n, 0)
"""


@pytest.fixture
def mixed(project):
    project.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef limit(): return 1")
    return project.write("tests/test_mixed.py", MIXED)


def test_each_test_is_a_scenario_with_pytests_own_outcome(project, mixed):
    results = project.run_here(mixed, code=3)
    assert statuses(results, "scenario") == {
        "test_size[small]": "passed",
        "test_size[a::b [c]]": "failed",
        "test_marked": "skipped",
        "test_needs": "skipped",
        "test_known": "skipped",
        "test_surprise": "failed",
        "test_warns": "failed",
        "test_plugin": "error",
        "test_teardown": "failed",
        "TestGroup::test_ok": "passed",
        "TestGroup::test_bad": "failed",
        "Old::test_parts": "failed",
    }
    found = by(results, "scenario")
    assert found["test_marked"]["detail"] == "not today"
    assert "_pytest" not in found["test_size[a::b [c]]"]["output"]
    project.jaxbugs(*shlex.split(found["test_size[a::b [c]]"]["command"])[1:], code=0)
    [repeated] = project.results("reports/repeat")
    assert repeated["detail"] == "AssertionError: assert 2 <= 1"


def test_a_test_or_a_class_can_be_named(project, mixed):
    results = project.run_here(f"{mixed}::TestGroup", f"{mixed}::test_size[small]", code=0)
    names = {"TestGroup::test_ok", "TestGroup::test_bad", "test_size[small]"}
    assert set(by(results, "scenario")) == names
    with pytest.raises(
        AssertionError, match="has no test 'test_markd'; did you mean 'test_marked'"
    ):
        project.run_here(f"{mixed}::test_markd", code=0)


def test_the_main_block_still_prepares_a_unittest_file(project):
    code = """
        import os, unittest
        class T(unittest.TestCase):
            def test_it(self): self.assertNotIn("WIDE", os.environ)
        if __name__ == "__main__":
            os.environ["WIDE"] = "1"
            unittest.main()
    """
    [result] = project.run_here(project.write("repro.py", code), code=0)
    assert result["detail"].startswith("AssertionError: 'WIDE' unexpectedly")


def test_a_file_or_conftest_that_cannot_load_fails_with_the_reason(project):
    project.write("a/t.py", "import pytest\n1 / 0\ndef test_a(): pass")
    project.write("b/conftest.py", "raise KeyError('broken')")
    project.write("b/u.py", "def test_b(): pass")
    details = [result["detail"] for result in project.run_here("a/t.py", "b/u.py", code=0)]
    assert details == ["ZeroDivisionError: division by zero", "KeyError: 'broken'"]


def test_a_checkouts_tests_run_against_the_columns_release(project):
    project.index.publish_pytest()
    options = '[tool.pytest.ini_options]\naddopts = "--absent-plugin"'
    project.write("checkout/pyproject.toml", f'[project]\nname = "lib"\n{options}')
    project.write("checkout/lib/__init__.py", "__version__ = '9.0'")
    hook = "import importlib.machinery as m, sys\nsys.meta_path.insert(0, m.PathFinder)"
    project.write("checkout/conftest.py", hook)
    code = """
        import lib, pytest
        @pytest.mark.parametrize("version", [lib.__version__])
        def test_own(version): pass
        def test_new(): assert lib.__version__ >= "2"
    """
    inside = project.write("checkout/lib/core_test.py", code)
    printed = project.jaxbugs("run", inside, code=0).stdout
    assert statuses(project.results(), "scenario", "column") == {
        ("test_new", "0.5.0"): "failed",
        ("test_new", "0.6.0"): "passed",
        ("test_own[1.0]", "0.5.0"): "passed",
        ("test_own[1.0]", "0.6.0"): "skipped",
        ("test_own[2.0]", "0.5.0"): "skipped",
        ("test_own[2.0]", "0.6.0"): "passed",
    }
    assert "lib comes from the column" in printed and "options were left out" in printed
    one = f"{inside}::test_new"
    project.jaxbugs("check", one, "--jax", "0.5.0", "--fix", "lib==2.0", code=0)
    answer = project.jaxbugs("bisect", one, "--package", "lib", "--quick", "--json", code=0)
    [change] = json.loads(answer.stdout)["changes"]
    assert (change["scenario"], change["after"]["version"]) == ("test_new", "2.0")


def test_a_folder_of_tests_gets_its_requirements_and_no_helper_is_run(project):
    project.index.publish_pytest()
    project.index.publish("needed", "1.0", "2024-01-01")
    project.write("pyproject.toml", '[dependency-groups]\ntest = ["needed>=9"]')
    project.write("model.py", "__import__('needed')")
    project.write("tests/helpers.py", "1 / 0")
    project.write("tests/unit/test_model.py", "import jax, model\ndef test_it(): pass")
    results = project.run("tests/", "--jax", "0.6.0", code=0)
    assert statuses(results, "case") == {"test_model": "passed"}


def test_a_missing_import_is_not_tried_for_every_test(project):
    log = project.folder / "loads"
    start = f"print(file=open({str(log)!r}, 'a'), flush=True)\nimport absent\n"
    project.write("one.py", start + "".join(f"def test_{n}(): pass\n" for n in range(9)))
    results = project.run_here("one.py", "-j", 1, code=0)
    assert [result["status"] for result in results] == ["failed"] * 9
    assert log.read_text() == "\n" * 2
    project.write("tests/conftest.py", start)
    for name in "abc":
        project.write(f"tests/test_{name}.py", "def test_it(): pass")
    with pytest.raises(AssertionError, match=r"exit 3\n.*none of the 3 test .* --with absent"):
        project.run_here("tests/", code=0)
    assert log.read_text() == "\n" * 3


@pytest.mark.parametrize(
    "settings",
    [
        "addopts = --strict-config\ntimeout = 5",
        "strict_config = true\nasyncio_mode = auto",
        "filterwarnings = error\nfaulthandler_timeout = 9\ncache_dir = mine",
        "filterwarnings =\n  error\n  ignore::absent_module.Warning",
    ],
    ids=["an option", "a setting", "warnings as errors", "a filter of an absent module"],
)
def test_strict_settings_neither_skip_nor_fail_a_test(project, settings):
    (project.folder / "pytest.ini").write_text(f"[pytest]\n{settings}")
    code = """
        import pytest
        def test_bad(): assert 1 == 2
        def test_good(cache): cache.set("a/b", 1)
    """
    results = project.run_here(project.write("test_it.py", code), code=0)
    assert statuses(results, "scenario") == {"test_bad": "failed", "test_good": "passed"}
    assert not {"mine", ".pytest_cache"} & {path.name for path in project.folder.iterdir()}
