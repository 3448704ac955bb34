# /// script
# dependencies = ["blackjax", "jax"]
#
# [tool.jaxbugs.scenarios.test_draws]
# role = "control"
# ///
"""Draws by NUTS from Normal(2, 1)."""

import jax
import jax.numpy as jnp
import numpy as np


def test_draws():
    import blackjax

    sampler = blackjax.nuts(lambda x: -0.5 * jnp.sum((x - 2) ** 2), 0.7, np.ones(1, np.float32))

    def step(state, key):
        state, _ = sampler.step(key, state)
        return state, state.position

    @jax.jit
    def draw(key):
        return jax.lax.scan(step, sampler.init(jnp.zeros(1)), jax.random.split(key, 2000))[1]

    draws = np.asarray(draw(jax.random.PRNGKey(0)))
    np.testing.assert_allclose([draws.mean(), draws.std()], [2, 1], atol=0.25)


if __name__ == "__main__":
    test_draws()
