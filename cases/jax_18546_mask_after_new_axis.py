# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-11-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/18546"
# tags = ["spurious-error"]
# apis = ["jax.Array.__getitem__"]
# marks = ["uses newaxis", "dtype bool"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/18546"
# reported = ["jax==0.4.20"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_index]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_one_index.known_failures]]
# when = "jax<0.4.21"
# raises = "IndexError"
# match = 'boolean index did not match shape'
#
# [tool.jaxbugs.scenarios.test_one_after_the_other]
# role = "control"
# ///
"""A boolean mask after a new axis, as in `x[None, mask]`, is refused for its shape.

The new axis was counted among those of the array. The result should be NumPy's.
"""

import jax.numpy as jnp
import numpy as np

KEEP = np.array([1, 0, 1], bool)


def check_row(got):
    assert got.tolist() == [[0, 2]], f"the selection is {got}, not [[0 2]]"


def test_one_index():
    check_row(jnp.arange(3)[jnp.newaxis, KEEP])


def test_one_after_the_other():
    check_row(jnp.arange(3)[KEEP][jnp.newaxis])


if __name__ == "__main__":
    test_one_index()
