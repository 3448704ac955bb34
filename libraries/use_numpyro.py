# /// script
# dependencies = ["numpyro", "jax"]
#
# [tool.jaxbugs.scenarios.test_draws]
# role = "control"
# ///
"""Draws by NUTS from a normal mean's posterior, which is Normal(2.4, 0.45)."""

import jax
import numpy as np


def test_draws():
    import numpyro
    import numpyro.distributions as dist
    from numpyro.infer import MCMC, NUTS

    def model():
        mean = numpyro.sample("mean", dist.Normal(0, 1))
        numpyro.sample("seen", dist.Normal(mean, 0.5), obs=3.0)

    mcmc = MCMC(NUTS(model), num_warmup=100, num_samples=1000, progress_bar=False)
    mcmc.run(jax.random.PRNGKey(0))
    draws = np.asarray(mcmc.get_samples()["mean"])
    np.testing.assert_allclose([draws.mean(), draws.std()], [2.4, 0.45], atol=0.15)


if __name__ == "__main__":
    test_draws()
