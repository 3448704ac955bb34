# /// script
# dependencies = ["jax[cpu]"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-04T22:40:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/11479"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.i0"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a8723ecb9caf"
# reported = ["jax==0.4.20"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_at_zero]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_at_zero.known_failures]]
# when = "jax<0.4.21"
# raises = "AssertionError"
# match = 'the slope of i0 at 0\.0 is (1\.0|0\.9999)'
#
# [tool.jaxbugs.scenarios.test_near_zero]
# role = "control"
# ///
"""The gradient of `jnp.i0` at zero is 1.

The function is built from |x|, whose kink shows through. I0 is smooth and even, with the slope
x / 2 + x^3 / 16 + ..., which is 0 at zero.
"""

import jax
import jax.numpy as jnp


def check_slope(x):
    got, expected = float(jax.jit(jax.grad(jnp.i0))(x)), x / 2 + x**3 / 16
    assert abs(got - expected) < 1e-4, f"the slope of i0 at {x} is {got}, not {expected}"


def test_at_zero():
    check_slope(0.0)


def test_near_zero():
    check_slope(0.125)


if __name__ == "__main__":
    test_at_zero()
