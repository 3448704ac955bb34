# /// script
# dependencies = ["jaxopt", "jax"]
#
# [tool.jaxbugs.scenarios.test_minimum]
# role = "control"
# ///
"""The minimum of a quadratic by L-BFGS."""

import jax.numpy as jnp
import numpy as np


def test_minimum():
    import jaxopt

    target = np.array([1.0, -2.0], np.float32)
    solver = jaxopt.LBFGS(lambda x: jnp.sum((x - target) ** 2), maxiter=20)
    np.testing.assert_allclose(solver.run(jnp.zeros(2)).params, target, atol=1e-2)


if __name__ == "__main__":
    test_minimum()
