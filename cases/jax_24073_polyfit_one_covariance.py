# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24073"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.polyfit"]
# marks = ["argument cov"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/21f9d2365812"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_columns]
# role = "bug"
# known_failures = [
#   { when = "jax<0.6.1", raises = "AssertionError", match = 'the covariance has shape \(' },
# ]
#
# [tool.jaxbugs.scenarios.test_one_vector]
# role = "control"
# ///
"""`polyfit` of several columns returns only the covariance matrix of the first.

Its last axis has length 1, so it broadcasts as the uncertainty of every fit. There should be a
matrix for each column, scaled by that column's residuals, as in NumPy.
"""

import jax.numpy as jnp
import numpy as np

X = np.arange(6, dtype=np.float32)
Y = np.float32([[0, 9], [1, -4], [3, 8], [3, 0], [4, 20], [6, 2]])


def check_covariance(y):
    got, want = jnp.polyfit(X, y, 1, cov=True)[1], np.polyfit(X, y, 1, cov=True)[1]
    assert got.shape == want.shape, f"the covariance has shape {got.shape}"
    np.testing.assert_allclose(got, want, rtol=1e-2)


def test_two_columns():
    check_covariance(Y)


def test_one_vector():
    check_covariance(Y[:, 1])


if __name__ == "__main__":
    test_two_columns()
