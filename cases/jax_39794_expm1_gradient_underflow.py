# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39794"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.expm1"]
# marks = ["under grad", "argument 1 <= -17"]
# trigger = "extreme"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.11.0"]
#
# [tool.jaxbugs.scenarios.test_very_negative]
# role = "bug"
# known_failures = [
#   { when = "jax<0.12.0", raises = "AssertionError", match = 'gradient of expm1 is 0\.0,' },
# ]
#
# [tool.jaxbugs.scenarios.test_mildly_negative]
# role = "control"
# ///
"""The gradient of `jnp.expm1` is exactly zero for very negative arguments.

It is computed as expm1(x) + 1, which cancels. It should be exp(x), which float32 holds with ease at
x = -25. The report shows the same in float64 at -40.
"""

import math

import jax
import jax.numpy as jnp


def check_gradient(x):
    got, expected = float(jax.grad(jnp.expm1)(x)), math.exp(x)
    assert math.isclose(got, expected, rel_tol=1e-4), f"gradient of expm1 is {got}, not {expected}"


def test_very_negative():
    check_gradient(-25.0)


def test_mildly_negative():
    check_gradient(-1.0)


if __name__ == "__main__":
    test_very_negative()
