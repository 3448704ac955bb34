import ast
import math

import pytest

from harness.intake.observations import Value, shown_expressions
from harness.intake.oracles import Oracles


def check_of(code, *numbers, text=""):
    values = {
        n: [Value(str(x), "Array", (), "float32", (x,), x != x)] for n, x in enumerate(numbers)
    }
    assert len(shown_expressions(code)) == len(numbers)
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
    assert (check and check.shown.text) == wrong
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
