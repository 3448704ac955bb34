# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-11-28T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1918"
# tags = ["internal-exception", "inference"]
# apis = ["numpyro.infer.AIES", "numpyro.infer.ESS"]
# marks = ["uses warmup"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1918"
# reported = ["jax==0.4.35", "numpyro==0.15.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_after_warmup]
# role = "bug"
# requires = "numpyro>=0.14.0"
#
# [[tool.jaxbugs.scenarios.test_after_warmup.known_failures]]
# when = "numpyro<0.16.1"
# raises = "ValueError"
# match = 'split accepts a single key'
#
# [tool.jaxbugs.scenarios.test_in_one_call]
# role = "control"
# requires = "numpyro>=0.14.0"
# ///
"""With an ensemble sampler, `MCMC.run` fails after `MCMC.warmup`.

The sampler has one random key for all its chains, and was given one for each.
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


def test_after_warmup():
    mcmc = sampler()
    mcmc.warmup(jax.random.PRNGKey(0))
    check_run(mcmc)


def test_in_one_call():
    check_run(sampler())


if __name__ == "__main__":
    test_after_warmup()
