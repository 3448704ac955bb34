# /// script
# dependencies = ["diffrax", "jax"]
#
# [tool.jaxbugs.scenarios.test_solve]
# role = "control"
# ///
"""Exponential decay by an adaptive solver, and its derivative by the rate."""

import jax
import jax.numpy as jnp
import numpy as np


def test_solve():
    import diffrax

    def at_the_end(rate):
        term = diffrax.ODETerm(lambda t, y, rate: -rate * y)
        controller = diffrax.PIDController(rtol=1e-5, atol=1e-6)
        solution = diffrax.diffeqsolve(
            term, diffrax.Tsit5(), 0, 1, 0.1, jnp.ones(()), rate, stepsize_controller=controller
        )
        return solution.ys[0]

    got = jax.jit(jax.value_and_grad(at_the_end))(0.5)
    np.testing.assert_allclose(got, [np.exp(-0.5), -np.exp(-0.5)], rtol=1e-3)


if __name__ == "__main__":
    test_solve()
