# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2025-10-15T23:10:09Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32487"
# tags = ["internal-exception", "gpu"]
# apis = ["jax.lax.linalg.tridiagonal_solve"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/8dc3715a77b4ac4ab8b7fcef3e1f33c79ea931b0"
# reported = ["jax==0.7.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_equations]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_three_equations]
# role = "control"
# ///
"""On a GPU, `tridiagonal_solve` is reported to fail for a system of two equations.

It should solve it, as it does a larger one. The fix, in jax 0.10.0, gives systems of one or two
equations to the solver that is written in JAX.
"""

import jax
import numpy as np


def check_solution(size):
    matrix = np.float32(4 * np.eye(size) + np.eye(size, k=-1) + 2 * np.eye(size, k=1))
    below, above = np.pad(np.diag(matrix, -1), (1, 0)), np.pad(np.diag(matrix, 1), (0, 1))
    right = np.arange(1, size + 1, dtype=np.float32)[:, None]
    got = jax.lax.linalg.tridiagonal_solve(below, np.diag(matrix), above, right)
    want = np.linalg.solve(matrix, right)
    np.testing.assert_allclose(got, want, atol=1e-5, err_msg="wrong solution")


def test_two_equations():
    check_solution(2)


def test_three_equations():
    check_solution(3)


if __name__ == "__main__":
    test_two_equations()
