"""Headers: what they mean, and what a mistake in them is told."""

import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.basics.errors import InputError
from harness.corpus.loading import load_case, parse_case

from support.paths import REPOSITORY
from support.project import case_text

CODE = "def test_a(): pass\ndef test_b(): pass\n"
REAL_CASE = (REPOSITORY / "cases" / "jax_13369_odeint_float0.py").read_text()


def with_scenario(body, table=""):
    return case_text({"test_b": 'role = "control"', "test_a": body}, CODE, table=table)


def with_rule(rule):
    return with_scenario(f'role = "bug"\nknown_failures = [\n{{ exit = 3 }},\n{{ {rule} }},\n]')


@pytest.mark.parametrize(
    ("source", "on_the_line", "remedy"),
    [
        (with_scenario('role = "bug"\ntimout = 3'), "timout", "did you mean 'timeout'?"),
        (with_scenario('role = "bugg"'), "bugg", "did you mean 'bug'?"),
        (with_scenario("repeat = 2"), "test_a]", "add role"),
        (with_scenario('role = "bug"\nrepeat = 0'), "repeat", "whole number from 1"),
        (with_scenario('role = "bug"\ntimeout = nan'), "timeout", "above 0"),
        (with_scenario('role = "bug"\nenv = { A = 1 }'), "env", "text in quotes"),
        (with_scenario('role = "bug"\ncontrols = ["test_c"]'), "test_c", "did you mean 'test_b'?"),
        (with_scenario("role = bug"), "role = bug", "not valid TOML"),
        (with_scenario('role = "bug"', 'tag = ["x"]'), "tag =", "did you mean 'tags'?"),
        (with_scenario('role = "bug"', 'reported = ["jax"]'), "reported", "jax==0.4.34"),
        (with_scenario('role = "bug"', 'pins = [{ when = "x<1" }]'), "pins", "only jax and"),
        (with_rule('raise = "A"'), "raise =", "did you mean 'raises'?"),
        (with_rule('raises = "A", exit = 1'), "raises", "exactly one"),
        (with_rule('signal = "SIGSEV"'), "SIGSEV", "did you mean 'SIGSEGV'?"),
        (with_rule('raises = "A", match = "("'), "match", "not a regular expression"),
        (with_rule('raises = "A", when = "jax=0.4"'), "when", "'jax<0.5'"),
        (with_rule('raises = "A", when = "jax<1 or jax>2"'), "when", "one rule for each"),
        (with_rule('raises = "A", when = "backend==tpu"'), "when", "unknown backend"),
        (with_scenario('role = "bug"').replace("def test_a", "def test_aa"), "test_a]", "test_aa"),
        (with_scenario('role = "bug"') + "def test_c(): pass", "test_c", "with its role"),
        (with_scenario('role = "bug"').replace("# ///\n", ""), "A title", "not closed"),
        (with_scenario('role = "bug"').replace("# /// s", "#/// s"), "#///", "exact line"),
        (with_scenario('role = "bug"').replace("jaxbugs", "jaxbug"), "jaxbug]", "tool.jaxbugs"),
        (with_scenario('role =\xa0"bug"'), "\xa0", "invisible no-break space"),
        ("# nothing", "nothing", "has no code"),
        ("x = 1\ndef test_a(:", "def", "not valid Python"),
        (with_scenario('role = "bug"') + "def test_c(fixture): pass", "def", "takes none"),
        (with_scenario('role = "bug"') + "async def test_c(): pass", "async", "plain function"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_mistake_in_a_case_is_told_with_its_line(source, on_the_line, remedy):
    with pytest.raises(InputError) as caught:
        parse_case(Path("x.py"), source)
    file, line, sentence = str(caught.value).split(":", 2)
    assert file == "x.py"
    assert on_the_line in source.split("\n")[int(line) - 1]
    assert remedy in sentence


def test_controls_default_to_all_of_the_case():
    control, bug = parse_case(Path("x.py"), with_scenario('role = "bug"')).scenarios
    assert (control.controls, bug.controls, bug.timeout) == ((), ("test_b",), 300)


def test_a_plain_script_takes_its_packages_from_its_imports(tmp_path):
    (tmp_path / "helper.py").touch()
    source = "import os, helper, jax.numpy\ndef test_step(x):\n from sklearn import a\ntest_step(1)"
    case = parse_case(tmp_path / "x.py", source)
    assert case.dependencies == ("jax", "scikit-learn")
    assert [scenario.name for scenario in case.scenarios] == ["main"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", " \n").encode(),
    ],
)
def test_a_case_reads_the_same_however_it_was_saved(tmp_path, save):
    path = tmp_path / "é x.py"
    path.write_bytes(save(REAL_CASE))
    assert load_case(path).scenarios == parse_case(path, REAL_CASE).scenarios


@pytest.mark.parametrize(
    ("data", "cause"),
    [("é".encode("utf-16"), "UTF-16"), (b"\n# \xe9", ":2: is not UTF-8"), (b"#" * 2**20, "limit")],
    ids=["utf-16", "latin-1", "large"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, data, cause):
    (tmp_path / "x.py").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        load_case(tmp_path / "x.py")


@given(st.integers(0, REAL_CASE.index('"""')), st.integers(0, 9), st.text(max_size=4))
def test_a_damaged_header_is_refused_or_read_but_never_taken_for_a_plain_script(at, cut, text):
    with contextlib.suppress(InputError):
        case = parse_case(Path("x.py"), REAL_CASE[:at] + text + REAL_CASE[at + cut :])
        assert not case.plain
