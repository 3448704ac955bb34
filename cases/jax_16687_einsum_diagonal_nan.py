# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/16687"
# tags = ["silent-wrong", "einsum"]
# apis = ["jax.numpy.einsum"]
# marks = ["uses inf"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/16687"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_infinity_off_the_diagonal]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_infinity_off_the_diagonal.known_failures]]
# when = "jax<0.4.14"
# raises = "AssertionError"
# match = 'wrong diagonal'
#
# [tool.jaxbugs.scenarios.test_finite_matrices]
# role = "control"
# ///
"""The diagonals that `einsum` takes of a batch have a NaN for each infinity off the diagonal.

It multiplied by an identity matrix and summed. Entries off the diagonal should have no effect.
"""

import jax.numpy as jnp
import numpy as np


def check_diagonal(far):
    distances = np.float32([[[1, far], [3, 2]], [[4, far], [6, 5]]])
    np.testing.assert_array_equal(
        jnp.einsum("bii->bi", distances), [[1, 2], [4, 5]], err_msg="wrong diagonal"
    )


def test_infinity_off_the_diagonal():
    check_diagonal(np.inf)


def test_finite_matrices():
    check_diagonal(9)


if __name__ == "__main__":
    test_infinity_off_the_diagonal()
