"""`jaxbugs reduce` and `jaxbugs triage`, on a library whose bug is in one release."""

import ast
import contextlib
import json
import signal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_notebook
from project import commit_all, git, write_checkout

from harness.shrinking.search import shrink
from harness.verdict.signatures import in_words, stable_pattern

GOOD = "def half(x): return x / 2\ndef check(x): raise ValueError('bad shape')\n"
BAD = (
    "def half(x):\n    if x > 1: raise ValueError('bad shape')\n    return x\n"
    "def check(x): raise ValueError('bad shape')\n"
)
LONG = """
import os, jax
import lib
def unused(): import json
def step(x, rate):
    print("step")
    return lib.half(x) * rate
total = 0
for n in range(3):
    total += n
value = step(40, 0.1)
lib.check(value)
"""
ON_BAD = ("--jax", "0.6.0", "--yes")


@pytest.fixture
def project(project, index):
    """`lib` 2.1 is broken, in the era of jax 0.6.0."""
    for version, month, code in (("1.1", "01", GOOD), ("2.1", "04", BAD), ("3.1", "07", GOOD)):
        index.publish("lib", version, f"2025-{month}-21", code=code)
    project.write("long.py", LONG.replace("lib.check(value)\n", ""))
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


def test_an_assertion_keeps_what_feeds_it(project):
    project.write("a.py", "import jax, lib\nprint(1)\nx = 1\nx = lib.half(x)\nassert x == 0.5\n")
    assert code_of(reduced(project, "a.py")["source"]).endswith("x = lib.half(x)\nassert x == 0.5")
    assert "lib.half" in reduced(project, "a.py", "--good", "0.5.0")["source"]


def test_a_wrong_number_is_reduced_against_a_good_release(project):
    project.write("p.py", "import jax, lib\nprint('start')\nx = 1\nprint(lib.half(x))\n")
    answer = reduced(project, "p.py", "--good", "0.5.0", "--compare", "output")
    assert code_of(answer["source"]) == "import lib\nprint(lib.half(1))"


def test_a_spent_budget_keeps_the_best_so_far(project):
    answer = reduced(project, "long.py", "--budget", "0")
    assert answer["stopped_by"] == "budget" and "lib.half(x)" in answer["source"]


def test_an_interrupt_keeps_the_best_so_far_and_the_cache_keeps_the_trials(project):
    with project.start("reduce", "long.py", *ON_BAD, "--json") as process:
        next(line for line in process.stderr if "lines after" in line)
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, answer["stopped_by"]) == (130, "interrupt")
    assert answer["lines_after"] < answer["lines_before"]
    assert (project.folder / "long_reduced.py").read_text() == answer["source"]
    whole = reduced(project, "long.py")
    kept = {path: path.stat().st_mtime_ns for path in (project.cache / "results").iterdir()}
    assert reduced(project, "long.py")["source"] == whole["source"]
    run_again = [path for path, stamp in kept.items() if path.stat().st_mtime_ns != stamp]
    # Unconfined, a script may read other files, and so none of its trials is kept.
    assert len(run_again) == 2 < len(kept) or not whole["confined"]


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
    for arguments, code, message in [
        (["dice.py"], 3, "does not fail steadily"),
        (["long.py", "--good", "0.6.0"], 3, "name another --good"),
        (["long.py", "--out", "long.py"], 2, "is the file to reduce"),
        (["long.py", "--compare", "output"], 2, "--good"),
    ]:
        assert message in project.jaxbugs("reduce", *arguments, *ON_BAD, code=code).stderr
    project.program("bwrap", "exit 1")
    assert "--yes" in project.jaxbugs("reduce", "long.py", "--jax", "0.6.0", code=2).stderr


@given(
    st.permutations(
        ["a = [1, 20]", "def f(x, y=3):\n    return x + y", "if 1:\n    g(f(2))", "print(5)"]
    )
)
def test_shrinking_ends_and_offers_only_programs(lines):
    def first_showing(sources):
        return next((s for s in sources if compile(s, "a", "exec") and "g(" in s), None)

    *_, best = shrink("\n".join(lines), first_showing, 2)
    assert best in ("g(1)", "g(1.0)")


@pytest.mark.parametrize("call", ["f(x=start(), unused=3)", "f(start(), unused=3, y=0)"])
def test_a_wrapper_goes_however_its_arguments_are_passed(call):
    def shows_it(source):
        seen = []
        with contextlib.suppress(Exception):
            exec(source, {"g": lambda *arguments: seen.append(arguments)})
        return seen == [("a", 0)]

    source = f"def start():\n    return 'a'\ndef f(x, unused, y=0):\n    g(x, y)\n{call}"
    *_, best = shrink(source, lambda sources: next(filter(shows_it, sources), None), 2)
    assert best == "g('a', 0)"


def test_dead_entries_and_arguments_go_from_behind_a_transformation():
    def shows_it(source):
        try:
            exec(source, {"grad": lambda function: function})
        except Exception as error:
            return isinstance(error, ZeroDivisionError) and "grad(" in source and "['a']" in source
        return False

    source = "def loss(w, labels):\n    return 1 / w['a']\ngrad(loss)({'a': 0, 'b': 2}, [3])"
    *_, best = shrink(source, lambda sources: next(filter(shows_it, sources), None), 2)
    assert "labels" not in best and "'b'" not in best


def test_triage_names_the_package_and_its_commit(project, tmp_path):
    repo = tmp_path / "lib"
    write_checkout(repo, "lib", "2.0.1", GOOD)
    commit_all(repo)
    git(repo, "tag", "v2.0.1")
    for version, code, subject in (
        ("2.0.2", GOOD, "Harmless"),
        ("2.0.3", BAD, "Halve `less` (#12)"),
        ("2.1", BAD, "Release"),
    ):
        write_checkout(repo, "lib", version, code)
        commit_all(repo, subject)
    git(repo, "tag", "v2.1")
    project.index.publish("lib", "2.0.1", "2025-04-20", code=GOOD)
    said = project.jaxbugs(
        "triage", "long.py", *ON_BAD, "--repo", repo, "--out", "t", "--json", code=0
    )
    answer = json.loads(said.stdout)
    assert (answer["conclusion"], answer["latest"]["status"]) == ("reproduced", "passed")
    began = answer["changes"][0]
    assert began["commit"], answer["reply"]
    assert (began["package"], began["commit_details"]["pull_request"]) == ("lib", "#12"), (
        said.stderr
    )
    assert "lib.half(2)" in answer["reduced"] and "lib.half(2)" in answer["reply"]
    assert "`` Halve `less` (#12) ``" in (project.folder / "t" / "reply.md").read_text()
    assert list((project.folder / "t" / "cases").glob("*.py"))
    assert not list((project.folder / "cases").iterdir())


def test_triage_of_what_does_not_fail_lists_what_was_tried(project):
    project.write("fine.py", "import jax\nassert jax.release")
    answer = json.loads(project.jaxbugs("triage", "fine.py", "--yes", "--json", code=1).stdout)
    assert answer["conclusion"] == "not reproduced" and "passes on jax 0.7.0" in answer["reply"]


@pytest.mark.parametrize("message", ["bad shape", "another bug"])
def test_triage_of_a_script_without_versions_looks_where_cases_of_its_functions_fail(
    project, message
):
    rule = f'role = "bug"\nknown_failures = [{{ raises = "ValueError", match = "{message}" }}]'
    table = 'apis = ["lib.half"]\nreported = ["jax==0.6.0"]'
    project.case("lib_1", {"test_a": rule}, "def test_a(): pass", table=table)
    is_known = message == "bad shape"
    flags = ("--from", "0.6.0", "--to", "0.6.0", "--no-reduce", "--yes", "--json")
    answer = json.loads(project.jaxbugs("triage", "long.py", *flags, code=int(not is_known)).stdout)
    assert "- With no version named: " in answer["reply"] and "As reported" not in answer["reply"]
    if is_known:
        assert (answer["known"], answer["reported"]["version"]) == (["lib_1"], "0.6.0")
    else:
        assert "no known failure showed on jax 0.6.0; name a release with --jax" in answer["reply"]


def test_triage_of_a_wrong_value_points_at_the_cases_of_its_function(project):
    rule = """role = "bug"\nknown_failures = [{ raises = "AssertionError", match = "halved" }]"""
    link = "https://example.invalid/lib/issues/1"
    for id, api, issue in (
        ("lib_1", "lib.half", link),
        ("lib_2", "lib.check", link),
        ("lib_3", "lib.half", f"{link}/[a](b)"),
    ):
        table = f"apis = [{api!r}]\nissue = {issue!r}"
        project.case(id, {"test_a": rule}, "def test_a(): pass", table=table)
    project.write("w.py", "import jax\nfrom lib import half\nassert half(1) == 0.5, 'odd'")
    flags = ("--from", "0.6.0", "--to", "0.6.0", "--no-reduce", "--json")
    answer = json.loads(project.jaxbugs("triage", "w.py", *ON_BAD, *flags, code=0).stdout)
    assert (answer["known"], answer["related"]) == ([], ["lib_1", "lib_3"])
    assert f"it calls: `lib_1` ({link}) and `lib_3` (`{link}/[a](b)`)." in answer["reply"]


def test_a_signature_is_shown_without_its_escapes():
    assert in_words(stable_pattern("f(x) at row 12 differs.")) == "f(x) at row ... differs."
