# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-08T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/19700"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.linalg.cholesky"]
# marks = ["argument upper == True"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/19700"
# reported = ["jax==0.4.24"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_upper]
# role = "bug"
# requires = "jax>=0.4.24"
#
# [[tool.jaxbugs.scenarios.test_upper.known_failures]]
# when = "jax<0.4.25"
# raises = "AssertionError"
# match = 'the factor is \[\[2\.0, 0\.0\], \[1\.0, 3\.0\]\]'
#
# [tool.jaxbugs.scenarios.test_lower_transposed]
# role = "control"
# requires = "jax>=0.4.24"
# ///
"""`cholesky(upper=True)` gives the lower factor.

It transposed the matrix, which is symmetric, in place of the result.
"""

import jax.numpy as jnp
import numpy as np

UPPER = np.float32([[2, 1], [0, 3]])


def check_factor(got):
    assert np.allclose(got, UPPER), f"the factor is {got.tolist()}, not {UPPER.tolist()}"


def test_upper():
    check_factor(jnp.linalg.cholesky(UPPER.T @ UPPER, upper=True))


def test_lower_transposed():
    check_factor(jnp.linalg.cholesky(UPPER.T @ UPPER).T)


if __name__ == "__main__":
    test_upper()
