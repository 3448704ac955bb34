# /// script
# dependencies = ["jax"]
#
# [tool.jaxbugs.scenarios.test_basics]
# role = "control"
# ///
"""What every library needs of JAX itself: its modules, a gradient, a solve and a few draws."""

import numpy as np


def test_basics():
    import jax
    import jax.numpy as jnp
    import jax.scipy.linalg
    import jax.scipy.stats

    def total(vector):
        return jax.scipy.linalg.solve(2 * jnp.eye(2), vector).sum()

    np.testing.assert_allclose(jax.jit(jax.grad(total))(np.ones(2, np.float32)), [0.5, 0.5])
    assert abs(np.asarray(jax.random.normal(jax.random.PRNGKey(0), (1000,))).mean()) < 0.2


if __name__ == "__main__":
    test_basics()
