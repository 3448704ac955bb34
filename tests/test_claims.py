"""What is read from a report's words: right values, versions that work, and twins."""

import ast
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.intake.claims import claims_in, literal_at
from harness.intake.controls import derived_controls
from harness.intake.observations import Value, spots_of
from harness.intake.oracles import Oracles
from harness.intake.versions import read_versions


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("so both lines should show 8.", [8]),
        ("Expected output:\n\nArray([1. 2.], dtype=float32)", [[1.0, 2.0]]),
        ("it returns 3 instead of `-inf`", [-math.inf]),
        ("should have shape (0,), and the dtype should be jnp.int8", [(0,), "int8"]),
        ("should be 2 times faster; should be 1/2; should be 2 * x; expected 2D", []),
        ("ValueError: expected 3, got 4\nnumpy: 2.0.1", []),
    ],
)
def test_right_values(text, values):
    assert [claim.value for claim in claims_in(text)] == values


NUMBERS = st.floats(allow_nan=False) | st.integers()


@given(NUMBERS | st.lists(NUMBERS, min_size=1, max_size=4), st.text(max_size=20))
def test_a_printed_value_reads_back_and_any_text_is_safe(value, text):
    assert literal_at(f"{value!r}; more")[0] == value
    list(claims_in(f"should be {text}"))
    read_versions(text, text, "")


@pytest.mark.parametrize(
    ("prose", "broken", "working"),
    [
        ("With jax==0.4.34 this runs, while with jax==0.7.2 it does not:", "0.7.2", "0.4.34"),
        (
            "It works with jax/jaxlib 0.4.29, but is broken with jax/jaxlib 0.4.30",
            "0.4.30",
            "0.4.29",
        ),
        ("After upgrading from 0.5.3 to 0.6.0 it hangs.", "0.6.0", "0.5.3"),
        ("It doesn't work on JAX 0.6.1. Downgrading to 0.6.0 helps.", "0.6.1", "0.6.0"),
        ("Seen on 0.6.2 - 0.7.2 with Python 3.11.9", "0.7.2", None),
    ],
)
def test_versions_as_they_are_told(prose, broken, working):
    versions = read_versions("", prose, "")
    assert (versions.broken.get("jax"), versions.working.get("jax")) == (broken, working)


def check_of(code, *numbers, text=""):
    values = {
        n: [Value(str(x), "Array", (), "float32", (x,), x != x)] for n, x in enumerate(numbers)
    }
    assert len(spots_of(code)) == len(numbers)
    return Oracles(code, values, text).failing_check()


IMPORTS = (
    "import jax, numpy as np, jax.numpy as jnp\nfrom jax.scipy import special as js\nimport scipy\n"
)


@pytest.mark.parametrize(
    ("code", "wrong"),
    [
        ("print(np.sinc(2.0))\nprint(repr(jnp.sinc(2.0)))", "jnp.sinc(2.0)"),
        ("print(js.beta(1, 2), scipy.special.beta(1, 2))", "js.beta(1, 2)"),
        ("g = jax.jit(f)\na, b = 1, 2\nprint(f'{g(a)} {f(a)}')", "g(a)"),
        ("print('eager:', jnp.sin(1))\nprint('compiled:', g(1))", "g(1)"),
        ("a = np.ones(3)\nprint(a[9])\na = jnp.ones(3)\nprint(a[9])", "a[9]"),
        ("plt.plot(k, np.i0(k), ':')\nplt.plot(k, jnp.i0(k), label='a')", "jnp.i0(k)"),
        ("print(jnp.sin(1.0))\nprint(jnp.cos(1.0))", None),
        ("x = np.array(1.0)\nprint(x)\nprint(jnp.cos(x))", None),
    ],
)
def test_only_twins_are_held_against_each_other(code, wrong):
    check = check_of(IMPORTS + code, 1.0, 2.0)
    assert (check and check.spot.text) == wrong
    assert check is None or ast.parse(check.written_into(IMPORTS + code))
    assert check_of(IMPORTS + code, 1.0, 1.0000001) is None


def test_a_nan_is_wrong_only_if_the_report_complains_of_it():
    code = IMPORTS + "print(jnp.log(0.0))"
    assert "isnan" in check_of(code, math.nan, text="log gives NaN").code
    assert check_of(code, math.nan, text="The result should be nan") is None
    assert check_of(code, math.nan, text="log is slow") is None


def test_a_complex_infinity_is_written_as_code():
    code = "print(f())"
    written = check_of(code, 1j, text="The expected result is `infj`.").written_into(code)
    assert "complex(0.0, math.inf)" in written


def test_a_false_comparison_is_right_where_the_bug_is_that_nothing_differs():
    code, values = "print(f(1) == f(2))", {0: [Value("False", "bool", (), "bool", (False,))]}
    assert Oracles(code, values, "f is unsteady").failing_check()
    assert not Oracles(code, values, "f ignores its argument").failing_check()


def test_controls_do_without_the_trigger():
    code = "import jax\nf = jax.jit(jax.vmap(abs))\nf(good)\nf(bad)\n"
    controls = {extra.name: extra for extra in derived_controls(code, {"A": "1"}, 3)}
    assert controls["test_without_the_variables"].variables == {}
    assert controls["test_the_part_that_works"].code.endswith("f(good)\n")
    assert controls["test_without_jit"].variables == {"A": "1", "JAX_DISABLE_JIT": "1"}
    assert "jax.jit(looped(abs))" in controls["test_without_vmap"].code


@pytest.mark.parametrize(
    "prose",
    [
        "jaxtyping: 0.3.4",
        "Broken in `jaxtyping` version 0.3.4, while 0.3.3 works.",
        "It fails with JaxTyping v0.3.4",
    ],
)
def test_the_version_of_an_imported_library_is_not_taken_for_that_of_jax(prose):
    broken = read_versions("from jaxtyping import Float", prose, "").broken
    assert (broken["jaxtyping"], broken.get("jax")) == ("0.3.4", None)


def test_an_imported_name_elsewhere_in_the_sentence_takes_no_version():
    broken = read_versions("import utils", "My utils fail since 0.4.30", "").broken
    assert (broken["jax"], broken.get("utils")) == ("0.4.30", None)
