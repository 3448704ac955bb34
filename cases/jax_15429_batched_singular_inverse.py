# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/15429"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.linalg.inv", "jax.numpy.linalg.solve", "jax.lax.linalg.triangular_solve"]
# marks = ["uses vmap or stack"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/47e6da3332be"
# reported = ["jax==0.4.28"]
#
# [tool.jaxbugs.scenarios.test_in_a_batch]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_in_a_batch.known_failures]]
# when = "jax<0.4.31"
# raises = "AssertionError"
# match = 'a singular matrix has the inverse \[\['
#
# [tool.jaxbugs.scenarios.test_alone]
# role = "control"
# ///
"""In a batch, the inverse of a singular matrix comes out as ordinary finite numbers.

The batched triangular solve replaces zeros on the diagonal. The result should have an infinity or a
NaN, as it has for the matrix alone. The versions are those of a later report, jax#21785.
"""

import jax.numpy as jnp
import numpy as np

SINGULAR = np.float32([[2, 4], [1, 2]])


def check_not_finite(inverse):
    assert not np.isfinite(inverse).all(), f"a singular matrix has the inverse {inverse.tolist()}"


def test_in_a_batch():
    check_not_finite(jnp.linalg.inv(np.stack([SINGULAR, np.eye(2, dtype=np.float32)]))[0])


def test_alone():
    check_not_finite(jnp.linalg.inv(SINGULAR))


if __name__ == "__main__":
    test_in_a_batch()
