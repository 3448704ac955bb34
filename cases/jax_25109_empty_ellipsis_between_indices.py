# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-05T23:22:36Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25109"
# tags = ["silent-wrong"]
# apis = ["jax.Array.__getitem__"]
# marks = ["uses Ellipsis"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f6f4ef06cd39"
# reported = ["jax==0.4.35"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_ellipsis_of_no_axis]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_ellipsis_of_no_axis.known_failures]]
# when = "jax<0.4.36"
# raises = "AssertionError"
# match = 'the shape is \(3, 2\), not \(2, 3\)'
#
# [tool.jaxbugs.scenarios.test_ellipsis_of_one_axis]
# role = "control"
# ///
"""Indexing gives a transposed result if an ellipsis of no axes stands between two index arrays.

In NumPy anything between the arrays moves their axis to the front. JAX dropped the ellipsis first.
"""

import jax.numpy as jnp
import numpy as np


def check_selection(shape):
    x, places = np.arange(np.prod(shape)).reshape(shape), np.array([0, 1])
    index = (slice(None), places, Ellipsis, places)
    got, want = jnp.asarray(x)[index], x[index]
    assert got.shape == want.shape, f"the shape is {got.shape}, not {want.shape}"
    np.testing.assert_array_equal(got, want)


def test_ellipsis_of_no_axis():
    check_selection((3, 2, 2))


def test_ellipsis_of_one_axis():
    check_selection((3, 2, 1, 2))


if __name__ == "__main__":
    test_ellipsis_of_no_axis()
