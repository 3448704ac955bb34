# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-04-03T21:45:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/20251"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.median", "jax.numpy.quantile", "jax.numpy.percentile", "jax.numpy.nanmedian"]
# marks = ["argument keepdims == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/c295b1655cb2"
# reported = ["jax==0.4.25"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_no_axis]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_no_axis.known_failures]]
# when = "jax<0.4.26"
# raises = "AssertionError"
# match = 'the shape is \(1,\), not \(1, 1\)'
#
# [tool.jaxbugs.scenarios.test_both_axes]
# role = "control"
# ///
"""`median` and `quantile` of a whole array keep only one axis with `keepdims=True`.

The array was flattened first. As in NumPy, the result should have as many axes as the input.
"""

import jax.numpy as jnp
import numpy as np


def check_shape(axis):
    image = np.arange(6, dtype=np.float32).reshape(2, 3)
    got, want = jnp.median(image, axis, keepdims=True), np.median(image, axis, keepdims=True)
    assert got.shape == want.shape, f"the shape is {got.shape}, not {want.shape}"
    np.testing.assert_allclose(got, want)


def test_no_axis():
    check_shape(None)


def test_both_axes():
    check_shape((0, 1))


if __name__ == "__main__":
    test_no_axis()
