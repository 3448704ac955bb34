"""`jaxbugs reduce`, on a library whose bug is in one release."""

import ast
import json
import signal
import textwrap
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from support.broken_library import LONG, ON_BAD, add_broken_library

pytestmark = pytest.mark.shares_environments


@pytest.fixture
def project(project):
    add_broken_library(project)
    return project


def code_of(source):
    return ast.unparse(ast.parse(source))


def reduced(project, *arguments):
    return json.loads(project.jaxbugs("reduce", *arguments, *ON_BAD, "--json", code=0).stdout)


def test_it_keeps_the_failure_and_does_not_slide_to_its_twin(project):
    before = project.write("twin.py", LONG).read_text()
    answer = reduced(project, "twin.py")
    assert code_of(answer["source"]) == "import lib\nlib.half(2)"
    assert (answer["lines_before"], answer["lines_after"]) == (11, 2)
    assert (project.folder / "twin.py").read_text() == before
    assert (project.folder / "twin_reduced.py").read_text() == answer["source"]
    assert "exclude-newer" in answer["source"]
    assert (answer["good"], answer["guarded"]) == ("", False)
    assert "Nothing guarded" in answer["note"] and "0.5.0 and 0.7.0" in answer["note"]


def test_a_false_rejection_does_not_become_a_true_one(project):
    code = """
        def pair(a, b):
            if len(a) != len(b) or len(a) > 3: raise TypeError(f"sizes {len(a)}, {len(b)} differ")
    """
    project.index.publish("lib", "2.2", "2025-04-22", code=textwrap.dedent(code))
    project.write("s.py", "import lib\nlib.pair([0] * 9, [1] * 9)\n")
    source = reduced(project, "s.py", "--good", "none")["source"]
    sizes = []
    lib = SimpleNamespace(pair=lambda *both: sizes.extend(map(len, both)))
    exec(source.replace("import lib", ""), {"lib": lib})
    assert sizes[0] == sizes[1] > 3


def test_a_release_where_the_original_passes_is_found_and_used(project):
    answer = reduced(project, "long.py")
    assert (answer["good"], answer["guarded"]) == ("0.5.0", True)


def test_out_replaces_an_earlier_result_but_not_an_edited_one(project):
    flags = "long.py", "--budget", "0", "--out", "small.py"
    reduced(project, *flags)
    reduced(project, *flags)
    project.write("small.py", "# mine")
    assert "small.py exists" in project.jaxbugs("reduce", *flags, *ON_BAD, code=2).stderr
    assert (project.folder / "small.py").read_text() == "# mine"


def test_an_assertion_keeps_what_feeds_it(project):
    project.write("a.py", "import jax, lib\nprint(1)\nx = 1\nx = lib.half(x)\nassert x == 0.5\n")
    alone = reduced(project, "a.py", "--good", "none")
    assert code_of(alone["source"]).endswith("x = lib.half(x)\nassert x == 0.5")
    assert "lib.half" in reduced(project, "a.py", "--good", "0.5.0")["source"]


def test_a_wrong_number_is_reduced_against_a_good_release(project):
    project.write("p.py", "import jax, lib\nprint('start')\nx = 1\nprint(lib.half(x))\n")
    answer = reduced(project, "p.py", "--good", "0.5.0", "--compare", "output")
    assert code_of(answer["source"]) == "import lib\nprint(lib.half(1))"


def test_a_spent_budget_keeps_the_best_so_far(project):
    answer = reduced(project, "long.py", "--budget", "0")
    assert answer["stopped_by"] == "budget" and "lib.half(x)" in answer["source"]


def test_an_interrupt_keeps_the_best_so_far(project):
    with project.start("reduce", "long.py", *ON_BAD, "--json") as process:
        next(line for line in process.stderr if "lines after" in line)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, answer["stopped_by"]) == (130, "interrupt")
    assert answer["lines_after"] < answer["lines_before"]
    assert (project.folder / "long_reduced.py").read_text() == answer["source"]


# Unconfined, a script may read other files, and so none of its trials is kept.
@pytest.mark.needs("bubblewrap")
def test_the_cache_keeps_the_trials(project):
    whole = reduced(project, "long.py", "--good", "none")
    kept = {path: path.stat().st_mtime_ns for path in (project.cache / "results").iterdir()}
    assert reduced(project, "long.py", "--good", "none")["source"] == whole["source"]
    run_again = [path for path, stamp in kept.items() if path.stat().st_mtime_ns != stamp]
    assert whole["confined"] and len(run_again) == 2 < len(kept)


def test_a_test_takes_its_fixtures_and_parameters_along(project, index):
    index.publish_pytest()
    code = """
        import jax, lib, pytest
        @pytest.fixture
        def start(): return 10
        @pytest.fixture(scope="function")
        def size(start): yield start * 4
        def test_fine(): pass
        @pytest.mark.parametrize("scale, rate", [(0, 1), pytest.param(3, 1, id="large")])
        def test_half(size, scale, rate): assert lib.half(size * scale) * rate >= 0
        def test_own(start): assert lib.half(1) * start == 5
        def test_folder(tmp_path): lib.half(9)
    """
    project.write("test_x.py", code)
    assert code_of(reduced(project, "test_x.py")["source"]) == "import lib\nlib.half(2)"
    assert "lib.half(1)" in reduced(project, "test_x.py::test_own")["source"]
    said = project.jaxbugs("reduce", "test_x.py::test_folder", *ON_BAD, code=3).stderr
    assert "into the test itself" in said


def test_a_test_takes_its_conftest_and_helpers_along(project, index):
    index.publish_pytest()
    project.write("tests/__init__.py", "")
    project.write("tests/helpers.py", "from lib import half")
    project.write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef size(): return 2")
    project.write("tests/test_x.py", "from .helpers import half\ndef test_it(size): half(size)")
    answer = reduced(project, "tests/test_x.py::test_it", "--good", "none")
    assert code_of(answer["source"]) == "from lib import half\nhalf(2)"


def test_a_notebook_becomes_a_script(project):
    sources = ("import jax, lib\n%matplotlib inline", "x = 40\nprint(x)", "lib.half(x)")
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    project.write("n.ipynb", json.dumps(notebook))
    assert code_of(reduced(project, "n.ipynb")["source"]) == "import lib\nlib.half(2)"


def test_a_slowdown_keeps_what_is_slow(project):
    project.write("t.py", "import jax\nprint(1)\nprint('cost', 40 if jax.release[1] == 6 else 1)")
    flags = ("--good", "0.5.0", "--compare", "time", "--metric", r"cost (\d+)")
    source = reduced(project, "t.py", *flags)["source"]
    assert "jax.release[1] == 6" in source and "print(1)" not in source


def test_refusals(project):
    project.write(
        "dice.py",
        "import jax, random\nraise ValueError(''.join(random.choices('klmnop', k=20)))",
    )
    runs = str(project.write("runs/first", "").parent)
    project.write(
        "coin.py",
        f"import jax, os, tempfile\ntempfile.mkstemp(dir={runs!r})\n"
        f"assert len(os.listdir({runs!r})) % 2",
    )
    for arguments, code, message in [
        (["dice.py"], 3, "does not fail steadily"),
        (["coin.py", "--no-confine", "-j1"], 3, "AssertionError in 10 of 20 runs"),
        (["long.py", "--good", "0.6.0"], 3, "name another --good"),
        (["long.py", "--out", "long.py"], 2, "is the file to reduce"),
        (["long.py", "--compare", "output"], 2, "--good"),
    ]:
        assert message in project.jaxbugs("reduce", *arguments, *ON_BAD, code=code).stderr
    project.program("bwrap", "exit 1")
    assert "--yes" in project.jaxbugs("reduce", "long.py", "--jax", "0.6.0", code=2).stderr
