# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/18226"
# tags = ["hang"]
# apis = ["jax.numpy.linalg.eig"]
# marks = ["argument 1 == nan"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/49c80e68d105"
# reported = ["jax==0.4.13"]
#
# [tool.jaxbugs.scenarios.test_nan_matrix]
# role = "bug"
# requires = "backend==cpu"
# # On a busy machine, a first call that succeeds has taken more than 10 s.
# timeout = 30
# known_failures = [
#   { when = "jax<0.4.21", hangs = true },
# ]
#
# [tool.jaxbugs.scenarios.test_finite_matrix]
# role = "control"
# requires = "backend==cpu"
# timeout = 30
# ///
"""`jnp.linalg.eig` never returns for a matrix of NaNs.

It should return NaN eigenvalues at once, as the other decompositions do. The symptom depends on
the LAPACK that SciPy brings: the reporter got a ValueError, a maintainer the hang.
"""

import jax.numpy as jnp
import numpy as np


def test_nan_matrix():
    got, _ = jnp.linalg.eig(np.full((4, 4), np.nan, np.float32))
    assert np.isnan(got).all(), f"eigenvalues of a NaN matrix are {got}, not NaN"


def test_finite_matrix():
    got, _ = jnp.linalg.eig(np.ones((4, 4), np.float32))
    np.testing.assert_allclose(np.sort(got), [0, 0, 0, 4], atol=1e-5, err_msg="wrong eigenvalues")


if __name__ == "__main__":
    test_nan_matrix()
