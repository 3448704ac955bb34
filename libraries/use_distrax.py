# /// script
# dependencies = ["distrax", "jax"]
#
# [tool.jaxbugs.scenarios.test_draws]
# role = "control"
# ///
"""Draws from a log-normal distribution, and its density."""

import jax
import jax.numpy as jnp
import numpy as np


def test_draws():
    import distrax

    @jax.jit
    def draw(key):
        law = distrax.Transformed(distrax.Normal(1.0, 0.5), distrax.Lambda(jnp.exp))
        return law.sample(seed=key, sample_shape=1000), law.log_prob(jnp.ones(()))

    draws, density = draw(jax.random.PRNGKey(0))
    np.testing.assert_allclose(np.log(draws).mean(), 1, atol=0.1)
    np.testing.assert_allclose(density, -2 - np.log(0.5 * np.sqrt(2 * np.pi)), rtol=1e-4)


if __name__ == "__main__":
    test_draws()
