# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32666"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.linalg.lstsq"]
# marks = ["argument a or 1 == 0"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/cf3207c475fc"
# reported = ["jax==0.8.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_rank_zero]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.1", raises = "AssertionError", match = 'the solution is \[nan, nan\]' },
# ]
#
# [tool.jaxbugs.scenarios.test_rank_one]
# role = "control"
# ///
"""`lstsq` of an all-zero matrix returns NaN, and reports full rank.

The cutoff for singular values is relative to the largest, so zeros pass it and are inverted. The
least-squares solution of least norm is zero, and so is the rank, as NumPy says.
"""

import jax.numpy as jnp
import numpy as np


def check_solution(corner):
    a, b = np.float32([[corner, 0], [0, 0], [0, 0]]), np.float32([4, 5, 6])
    got, _, rank, _ = jnp.linalg.lstsq(a, b)
    want, _, want_rank, _ = np.linalg.lstsq(a, b, rcond=None)
    assert np.allclose(got, want), f"the solution is {got.tolist()}"
    assert int(rank) == want_rank, f"the rank is {rank}"


def test_rank_zero():
    check_solution(0)


def test_rank_one():
    check_solution(2)


if __name__ == "__main__":
    test_rank_zero()
