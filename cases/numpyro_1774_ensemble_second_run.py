# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-04-08T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1774"
# tags = ["spurious-error", "inference"]
# apis = ["numpyro.infer.AIES", "numpyro.infer.ESS"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1774"
# reported = ["jax==0.4.26", "numpyro==0.14.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_second_run]
# role = "bug"
# requires = "numpyro>=0.14.0"
#
# [[tool.jaxbugs.scenarios.test_second_run.known_failures]]
# when = "numpyro<0.15.0"
# raises = "ValueError"
# match = 'init_params. must be provided'
#
# [tool.jaxbugs.scenarios.test_first_run]
# role = "control"
# requires = "numpyro>=0.14.0"
# ///
"""An ensemble sampler cannot be run a second time.

It asks for `init_params`, since it takes the potential that it made from the model for the user's.
"""

import jax
import numpyro
import numpyro.distributions as dist
from numpyro.infer import AIES, MCMC


def model():
    numpyro.sample("x", dist.Normal(0, 1))


def sampler():
    options = {"num_chains": 4, "chain_method": "vectorized", "progress_bar": False}
    return MCMC(AIES(model), num_warmup=2, num_samples=3, **options)


def check_run(mcmc):
    mcmc.run(jax.random.PRNGKey(1))
    shape = mcmc.get_samples()["x"].shape
    assert shape == (12,), f"the samples have shape {shape}, not (12,)"


def test_second_run():
    mcmc = sampler()
    check_run(mcmc)
    check_run(mcmc)


def test_first_run():
    check_run(sampler())


if __name__ == "__main__":
    test_second_run()
