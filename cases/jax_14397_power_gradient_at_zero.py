# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/14397"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.power", "jax.numpy.pow"]
# marks = ["under grad", "uses arange in 2"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/69ad4df9a53e"
#
# [tool.jaxbugs.scenarios.test_at_zero]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_at_zero.known_failures]]
# when = "jax<0.4.19"
# raises = "AssertionError"
# match = 'the slope at 0\.0 is nan'
#
# [tool.jaxbugs.scenarios.test_at_one]
# role = "control"
#
# # The fix brought jax_17995.
# [[tool.jaxbugs.scenarios.test_at_one.known_failures]]
# when = "jax>=0.4.18,<0.4.19"
# raises = "AssertionError"
# match = 'the slope at 1\.0 is 12\.0'
# ///
"""The slope of a polynomial written as `x ** arange(n)` is wrong at zero.

The term with the exponent zero is a constant, and should add nothing to the slope.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_slope(x):
    got = jax.jit(jax.grad(lambda x: jnp.sum(np.float32([5, 3, 2]) * x ** jnp.arange(3))))(x)
    assert abs(got - (3 + 4 * x)) < 1e-4, f"the slope at {x} is {got}, not {3 + 4 * x}"


def test_at_zero():
    check_slope(0.0)


def test_at_one():
    check_slope(1.0)


if __name__ == "__main__":
    test_at_zero()
