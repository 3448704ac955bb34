# /// script
# dependencies = ["jax", "lineax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-05T18:45:22Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/lineax/pull/192"
# tags = ["silent-wrong"]
# apis = ["lineax.linear_solve", "lineax.TridiagonalLinearOperator"]
# marks = ["uses TridiagonalLinearOperator"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/lineax/commit/a61917e71ca7"
# reported = ["jax==0.9.0", "lineax==0.1.0"]
#
# [tool.jaxbugs.scenarios.test_tridiagonal_factors]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_tridiagonal_factors.known_failures]]
# when = "lineax<0.1.1"
# raises = "AssertionError"
# match = 'the solution of the product is \[.*\], not \['
#
# [tool.jaxbugs.scenarios.test_dense_factors]
# role = "control"
# ///
"""`linear_solve` gives a wrong solution for a product of two tridiagonal operators.

The product is taken to be tridiagonal too, so the default solver drops two of its five diagonals.
The solution should be that of the dense product.
"""

import jax.numpy as jnp
import lineax as lx
import numpy as np

MATRIX = np.array([[3, 1, 0], [1, 3, 1], [0, 1, 3]], np.float32)


def check_solution(factor):
    want = np.array([1, 2, 3], np.float32)
    got = np.asarray(lx.linear_solve(factor @ factor, jnp.asarray(MATRIX @ MATRIX @ want)).value)
    assert np.allclose(got, want, atol=1e-2), f"the solution of the product is {got}, not {want}"


def test_tridiagonal_factors():
    bands = [jnp.asarray(np.diag(MATRIX, offset)) for offset in (0, -1, 1)]
    check_solution(lx.TridiagonalLinearOperator(*bands))


def test_dense_factors():
    check_solution(lx.MatrixLinearOperator(jnp.asarray(MATRIX)))


if __name__ == "__main__":
    test_tridiagonal_factors()
