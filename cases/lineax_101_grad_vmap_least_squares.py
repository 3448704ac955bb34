# /// script
# dependencies = ["jax", "lineax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/lineax/issues/101"
# tags = ["internal-exception", "gradient"]
# apis = ["lineax.linear_solve"]
# marks = ["under grad", "under vmap"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/68cc26a45e10"
# reported = ["jax==0.4.30", "lineax==0.0.5", "equinox==0.11.4"]
#
# [tool.jaxbugs.scenarios.test_vmap]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_vmap.known_failures]]
# when = "equinox<0.11.5"
# raises = "TypeError"
# match = 'dot_general requires contracting dimensions'
# via = 'equinox/internal/_primitive'
#
# [tool.jaxbugs.scenarios.test_one_vector]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_scan]
# role = "workaround"
# ///
"""The gradient of a vmapped least-squares solve raises TypeError from `dot_general`.

One tall matrix is solved against a batch of right-hand sides, and the transposed solve mixes up the
batch axis. The gradient by the matrix should match finite differences of NumPy's pseudoinverse.
"""

import jax
import lineax as lx
import numpy as np

MATRIX = np.array([[2.0, 1.0], [0.0, 3.0], [1.0, -1.0]])
VECTORS = np.arange(12.0).reshape(4, 3) / 4


def solve(matrix, vector):
    solver = lx.AutoLinearSolver(well_posed=False)
    return lx.linear_solve(lx.MatrixLinearOperator(matrix), vector, solver).value


def check_gradient(solve_all, vectors):
    expected = np.zeros_like(MATRIX)
    for index in np.ndindex(MATRIX.shape):
        step = np.zeros_like(MATRIX)
        step[index] = 1e-6
        change = np.linalg.pinv(MATRIX + step) - np.linalg.pinv(MATRIX - step)
        expected[index] = (vectors @ change.T).sum() / 2e-6

    gradient = jax.jit(jax.grad(lambda matrix, vectors: solve_all(matrix, vectors).sum()))
    # A GPU's default, TF32, has too few digits for this tolerance.
    with jax.default_matmul_precision("float32"):
        got = gradient(np.float32(MATRIX), np.float32(vectors))
    np.testing.assert_allclose(got, expected, atol=1e-3, err_msg="wrong least-squares gradient")


def test_vmap():
    check_gradient(jax.vmap(solve, in_axes=(None, 0)), VECTORS)


def test_one_vector():
    check_gradient(solve, VECTORS[0])


def test_scan():
    def solve_in_turn(matrix, vectors):
        return jax.lax.scan(lambda _, vector: (None, solve(matrix, vector)), None, vectors)[1]

    check_gradient(solve_in_turn, VECTORS)


if __name__ == "__main__":
    test_vmap()
