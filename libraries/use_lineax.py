# /// script
# dependencies = ["lineax", "jax"]
#
# [tool.jaxbugs.scenarios.test_solve]
# role = "control"
# ///
"""A linear solve, and its gradient by the right-hand side."""

import jax
import jax.numpy as jnp
import numpy as np


def test_solve():
    import lineax as lx

    matrix, vector = np.array([[3.0, 1.0], [0.5, 2.0]]), np.array([1.0, 2.0])

    def total(vector):
        return lx.linear_solve(lx.MatrixLinearOperator(jnp.asarray(matrix)), vector).value.sum()

    value, gradient = jax.jit(jax.value_and_grad(total))(jnp.asarray(vector))
    np.testing.assert_allclose(value, np.linalg.solve(matrix, vector).sum(), rtol=1e-4)
    np.testing.assert_allclose(gradient, np.linalg.inv(matrix).sum(axis=0), rtol=1e-4)


if __name__ == "__main__":
    test_solve()
