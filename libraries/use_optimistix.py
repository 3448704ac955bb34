# /// script
# dependencies = ["optimistix", "jax"]
#
# [tool.jaxbugs.scenarios.test_root]
# role = "control"
# ///
"""A square root by Newton's method."""

import jax.numpy as jnp
import numpy as np


def test_root():
    import optimistix as optx

    solver = optx.Newton(rtol=1e-5, atol=1e-5)
    solution = optx.root_find(lambda y, _: y**2 - 2, solver, jnp.ones(()))
    np.testing.assert_allclose(solution.value, np.sqrt(2), rtol=1e-4)


if __name__ == "__main__":
    test_root()
