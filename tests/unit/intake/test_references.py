"""A reference applies only where JAX promises to agree with it."""

import pytest

from harness.intake.observations import Value
from harness.intake.references import (
    compares_with_a_rounded_number,
    loosened,
    may_be_reordered,
    on_numpy,
    references_for,
    wholly_on_numpy,
)

JIT, SLOPE, NUMPY = "the same code without jit", "finite differences", "NumPy and SciPy"
LOOP = "a loop in place of vmap"
IMPORTS = "import jax\nimport jax.numpy as jnp\n"


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("print(jnp.sinc(2.0))", [NUMPY]),
        ("print(jax.jit(jnp.sinc)(2.0))", [JIT, NUMPY]),
        ("print(jax.grad(jnp.sinc)(2.0))", [SLOPE]),
        ("print(jax.vmap(jax.grad(jnp.sinc))(x))", [SLOPE, LOOP]),
        ("print(jnp.linalg.eigh(m))", []),
        ("print(jnp.array(300.0).astype(jnp.uint8))", []),
        ("print(jax.grad(lambda v: jnp.linalg.norm(v) ** 2)(x))", []),
        ("print(jax.grad(lambda v: jax.lax.stop_gradient(v))(x))", []),
        ("print(jax.jit(lambda a, b: a - (a + b))(1e30, 1.0))", []),
        ("k = 1\nf = jax.jit(lambda v: k * v)\nf(1)\nk = 2\nprint(f(1))", []),
        ("k = [1]\nf = jax.jit(lambda v: k[0] * v)\nf(1)\nk[0] = 2\nprint(f(1))", []),
        ("print(jax.jit(lambda v: v + np.random.rand())(1))", []),
        ("m.scale = 2\nprint(jax.jit(m.apply)(1))", []),
    ],
)
def test_which_references_apply(code, names):
    assert [reference.name for reference in references_for(IMPORTS + code)] == names


def test_numpy_and_scipy_take_the_place_of_their_copies():
    code = "from jax import numpy as xp\nfrom jax.scipy import special\njax.scipy.fft.dct(xp.pi)"
    assert "jax" not in on_numpy(code) and "import scipy\n" in on_numpy(code)


def test_only_comparisons_are_loosened():
    assert "_near(a, b, True)" in loosened("np.testing.assert_array_equal(a, b)")
    assert "assert _near(a, b)" in loosened("assert a == b")
    assert loosened("if a == b:\n    assert c") == "if a == b:\n    assert c"


@pytest.mark.parametrize(
    ("code", "is_without_jax"),
    [
        ("import math\njax.config.update('jax_enable_x64', True)\nassert jnp.std(x) == 2", True),
        ("assert jnp.std(jax.lax.erf(x)) == 2", False),
        ("import optax\nassert jnp.std(optax.l2_loss(x)) == 2", False),
        ("assert jnp.linalg.eigh(m)[1][0, 0] > 0", False),
    ],
)
def test_a_program_goes_without_jax_only_if_numpy_has_all_that_it_uses(code, is_without_jax):
    new = wholly_on_numpy(IMPORTS + code)
    assert bool(new) == is_without_jax and "jax" not in new


def test_jit_may_change_a_result_that_overflows_or_has_extreme_numbers():
    def right(item):
        return [Value(item, "Array", (), "float32", (float(item),))]

    assert may_be_reordered("jit(f)(900.0)", right("inf"))
    assert may_be_reordered("jit(f)(1e25)", right("0"))
    assert not may_be_reordered("jit(f)(2.0)", right("nan"))
    assert not may_be_reordered("f(1e25)", right("inf"))


@pytest.mark.parametrize(
    ("check", "is_rounded"),
    [
        ("assert jnp.isclose(f(x), 2.079)", True),
        ("np.testing.assert_allclose(-0.693, f(x))", True),
        ("assert jnp.isclose(f(x), 2.079, atol=1e-3)", False),
        ("assert jnp.isclose(f(x), 2.079, 1e-3)", False),
        ("assert jnp.isclose(f(x), 2.0794415)", False),
        ("assert jnp.isclose(f(2.079), 0.125)", False),
        ("assert jnp.isclose(f(x), 0.1)", False),
        ("file.close()", False),
    ],
)
def test_a_rounded_number_cannot_meet_a_default_tolerance(check, is_rounded):
    assert compares_with_a_rounded_number(check) is is_rounded
