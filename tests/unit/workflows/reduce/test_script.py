"""A project's test as one script, which is then run here."""

import textwrap

import pytest

from harness.corpus.case import Scenario
from harness.corpus.loading import load_case
from harness.workflows.reduce.script import script_of


@pytest.fixture
def script(tmp_path):
    def make(test, **files):
        for name, code in {"pyproject.toml": "", **files}.items():
            path = tmp_path / (name if "." in name else f"{name.replace('__', '/')}.py")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(code))
        return script_of(load_case(tmp_path / "tests/test_it.py"), Scenario(test))

    return make


def steps_of(source):
    steps = []
    exec(source, {"step": steps.append})
    return steps


def test_set_ups_and_fixtures_run_in_pytests_order(script):
    outer = """
        import pytest
        def pytest_configure(config): config.addinivalue_line("a", "b"); step("configured")
        @pytest.fixture(autouse=True)
        def always(): step("always")
        @pytest.fixture
        def base(): return 1
    """
    inner = """
        import pytest
        @pytest.fixture
        def base(): return 10
        @pytest.fixture(params=[1, pytest.param(2, id="two")])
        def size(request, base): yield request.param * base
        @pytest.fixture(autouse=False)
        def asked(): step("asked")
    """
    test = "import pytest\n@pytest.mark.usefixtures('asked')\ndef test_a(size): step(size)"
    source = script("test_a[1]", conftest=outer, tests__conftest=inner, tests__test_it=test)
    assert steps_of(source) == ["configured", "always", "asked", 10, "always", "asked", 20]


def test_a_unittest_class_gets_its_set_ups(script):
    test = """
        import unittest
        def setUpModule(): step("module")
        class T(unittest.TestCase):
            @classmethod
            def setUpClass(cls): step("class")
            def test_a(self): step("test")
    """
    assert steps_of(script("T::test_a", tests__test_it=test)) == ["module", "class", "test"]


def test_helpers_are_taken_in_once_unless_their_names_clash(script):
    test = """
        from .helpers import twice as double
        from tests.helpers import twice
        from .clashing import SIZE
        from model import net
        SIZE = 1
        def test_a(): step(double(2))
    """
    source = script(
        "test_a",
        **{"tests/__init__.py": ""},
        model="net = 1",
        tests__helpers="def twice(x): return 2 * x",
        tests__clashing="SIZE = 2",
        tests__test_it=test,
    )
    assert source.splitlines()[:5] == [
        "def twice(x):",
        "    return 2 * x",
        "double = twice",
        "from tests.clashing import SIZE",
        "from model import net",
    ]
