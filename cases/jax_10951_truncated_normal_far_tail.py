# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/10951"
# tags = ["silent-wrong"]
# apis = ["jax.random.truncated_normal"]
# marks = ["argument lower or 2 >= 5"]
# trigger = "extreme"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_far_tail]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the draws have the mean.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_near_tail]
# role = "control"
# ///
"""`random.truncated_normal` returns the upper bound when the lower one is far in the tail.

It inverts `erf`, which rounds to 1 in float32 from about 5.5 standard deviations on. Draws between
6 and 100 should lie just above 6, with a mean of 6.16. All of them are 99.99999.
"""

import math

import jax
import numpy as np


def check_mean(lower):
    draws = jax.random.truncated_normal(jax.random.PRNGKey(0), lower, 100.0, (1000,))
    mean = np.asarray(draws).mean()
    want = math.sqrt(2 / math.pi) * math.exp(-(lower**2) / 2) / math.erfc(lower / math.sqrt(2))
    assert abs(mean - want) < 0.1, f"the draws have the mean {mean:.2f}, not {want:.2f}"


def test_far_tail():
    check_mean(6.0)


def test_near_tail():
    check_mean(2.0)


if __name__ == "__main__":
    test_far_tail()
