# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-19T20:10:17Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/18129"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.random.dirichlet"]
# marks = ["under grad", "argument alpha or 2 < 1e-30"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.4.18"]
#
# [tool.jaxbugs.scenarios.test_tiny_concentration]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the slope for the small concentration is nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_small_concentration]
# role = "control"
# ///
"""The gradient of a `random.dirichlet` draw is NaN for a tiny concentration.

That component of the draw is zero and stays so nearby, so its slope should be zero. It is for a
concentration of 1e-10, but not for 2e-37, which is still a normal float32.
"""

import jax
import numpy as np


def check_slope(concentration):
    def spread(alpha):
        return (jax.random.dirichlet(jax.random.PRNGKey(0), alpha) ** 2).sum()

    slope = jax.jit(jax.grad(spread))(np.array([concentration, 2, 4], np.float32))[0]
    assert abs(slope) < 1e-6, f"the slope for the small concentration is {slope}"


def test_tiny_concentration():
    check_slope(2e-37)


def test_small_concentration():
    check_slope(1e-10)


if __name__ == "__main__":
    test_tiny_concentration()
