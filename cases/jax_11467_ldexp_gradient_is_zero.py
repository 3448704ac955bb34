# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/11467"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.ldexp"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/65a58d622ce4"
#
# [tool.jaxbugs.scenarios.test_ldexp]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_ldexp.known_failures]]
# when = "jax<0.4.34"
# raises = "AssertionError"
# match = 'the slope is 0\.0, not 8'
#
# [tool.jaxbugs.scenarios.test_product_with_a_power]
# role = "control"
# ///
"""The gradient of `jnp.ldexp` is zero.

It was computed on the bits of the number, through which no derivative flows. `ldexp(m, 3)` is 8 m,
so its slope should be 8.
"""

import jax
import jax.numpy as jnp


def check_slope(times_eight):
    slope = jax.jit(jax.grad(times_eight))(1.5)
    assert abs(slope - 8) < 1e-4, f"the slope is {slope}, not 8"


def test_ldexp():
    check_slope(lambda m: jnp.ldexp(m, 3))


def test_product_with_a_power():
    check_slope(lambda m: m * jnp.exp2(3))


if __name__ == "__main__":
    test_ldexp()
