# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-07T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/17995"
# tags = ["silent-wrong", "regression", "gradient"]
# apis = ["jax.numpy.power", "jax.numpy.pow"]
# marks = ["under grad", "uses arange in 2"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/6fe573147e84"
# reported = ["jax==0.4.18"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_array_of_exponents]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_array_of_exponents.known_failures]]
# when = "jax>=0.4.18,<0.4.19"
# raises = "AssertionError"
# match = 'the slope is 12\.0, not 7'
#
# [tool.jaxbugs.scenarios.test_written_out]
# role = "control"
# ///
"""The slope of a polynomial written as `x ** arange(n)` is too large by its constant term.

The derivative of a power with an integer exponent of zero was one, and should be zero.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_slope(polynomial):
    got = jax.grad(polynomial)(1.0)
    assert abs(got - 7) < 1e-4, f"the slope is {got}, not 7"


def test_array_of_exponents():
    check_slope(lambda x: jnp.sum(np.float32([5, 3, 2]) * x ** jnp.arange(3)))


def test_written_out():
    check_slope(lambda x: 5 + 3 * x + 2 * x**2)


if __name__ == "__main__":
    test_array_of_exponents()
