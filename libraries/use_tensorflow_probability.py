# /// script
# dependencies = ["tensorflow-probability", "jax"]
#
# [tool.jaxbugs.scenarios.test_draws]
# role = "control"
# ///
"""Draws from a log-normal distribution, and its density, by TensorFlow Probability on JAX."""

import jax
import numpy as np


def test_draws():
    import tensorflow_probability.substrates.jax.bijectors as tfb
    import tensorflow_probability.substrates.jax.distributions as tfd

    @jax.jit
    def draw(key):
        law = tfd.TransformedDistribution(tfd.Normal(1.0, 0.5), tfb.Exp())
        return law.sample(1000, seed=key), law.log_prob(1.0)

    draws, density = draw(jax.random.PRNGKey(0))
    np.testing.assert_allclose(np.log(draws).mean(), 1, atol=0.1)
    np.testing.assert_allclose(density, -2 - np.log(0.5 * np.sqrt(2 * np.pi)), rtol=1e-4)


if __name__ == "__main__":
    test_draws()
