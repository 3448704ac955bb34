# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32402"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.setdiff1d"]
# marks = ["argument assume_unique or 3 == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/7ff86dcbe90d"
# reported = ["jax==0.7.1"]
#
# [tool.jaxbugs.scenarios.test_matrix_assumed_unique]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.0", raises = "AssertionError", match = 'setdiff1d has shape \(0, 1\)' },
# ]
#
# [tool.jaxbugs.scenarios.test_vector_assumed_unique]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_matrix_without_assume_unique]
# role = "workaround"
# ///
"""`jnp.setdiff1d` with `assume_unique=True` does not flatten its first argument.

For a (1, 1) array whose only value is removed it returns shape (0, 1). NumPy returns shape (0,).
"""

import jax.numpy as jnp
import numpy as np


def check_shape(values, **options):
    removed = np.int32([7])
    got = jnp.setdiff1d(values, removed, **options).shape
    expected = np.setdiff1d(values, removed, **options).shape
    assert got == expected, f"setdiff1d has shape {got}, not {expected}"


def test_matrix_assumed_unique():
    check_shape(np.int32([[7]]), assume_unique=True)


def test_vector_assumed_unique():
    check_shape(np.int32([7]), assume_unique=True)


def test_matrix_without_assume_unique():
    check_shape(np.int32([[7]]))


if __name__ == "__main__":
    test_matrix_assumed_unique()
