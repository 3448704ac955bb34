"""The programs that may become a control."""

import pytest

from harness.intake.completion import with_exit_as_assertion
from harness.intake.variations import variations


def varied(code, inputs_first=False):
    return [(name, text.strip()) for name, text in variations(code, inputs_first=inputs_first)]


@pytest.mark.parametrize(
    ("code", "name", "result"),
    [
        ("lib.jit(f)(x)", "test_without_jit", "f(x)"),
        ("@jit\ndef f(x): pass", "test_without_jit", "def f(x):\n    pass"),
        ("lib.vmap(f)(x)", "test_with_the_vmap_of_jax", "import jax\njax.vmap(f)(x)"),
        ("f(x, mode=m)", "test_without_mode", "f(x)"),
        ("f(lib.int8)", "test_with_int32", "f(lib.int32)"),
        ("f(500)", "test_with_a_smaller_number", "f(4)"),
        ("f(lib.zeros(n))", "test_with_another_input", "f(lib.ones(n))"),
        ("g('é', 0.0), f(0.0)", "test_with_another_input", "(g('é', 0.5), f(0.5))"),
        ("want = g(x, k=m)\nf(x, k=m)", "test_without_k", "want = g(x)\nf(x)"),
        ("want = [0.0]\nf(0.0)", "test_with_another_input", "want = [0.0]\nf(0.5)"),
    ],
)
def test_each_kind_of_change(code, name, result):
    assert (name, result) in varied(code)


def test_a_wrong_value_tries_other_inputs_first_and_an_error_other_code():
    code = "lib.grad(f)(0.0)"
    assert varied(code, inputs_first=True)[0][0] == "test_with_another_input"
    assert varied(code)[0][0] == "test_with_the_grad_of_jax"


@pytest.mark.parametrize(
    "code",
    [
        "assert f(x) == 3, 'not 3'",
        "expected = 2.0\nassert_allclose(f(x), expected, rtol=1e-5)",
        with_exit_as_assertion("if f(x) != y:\n    exit(0)\nexit(1)", ""),
        "want = g(x, scale=2)\nassert f(x) == want",
        "def main():\n    return 0",
    ],
)
def test_what_judges_the_result_is_left_alone(code):
    assert varied(code, inputs_first=True) == []
