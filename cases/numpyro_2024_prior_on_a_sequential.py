# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy", "flax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-26T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/2024"
# tags = ["internal-exception", "inference"]
# apis = ["numpyro.contrib.module.random_nnx_module"]
# marks = ["uses Sequential"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/2024"
# reported = ["jax==0.5.3", "numpyro==0.18.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_sequential]
# role = "bug"
# requires = "numpyro>=0.18.0 and jax<0.12.2"
#
# [[tool.jaxbugs.scenarios.test_sequential.known_failures]]
# when = "numpyro<0.19.0"
# raises = "TypeError"
# match = 'expected str instance, int found'
#
# [tool.jaxbugs.scenarios.test_single_layer]
# role = "control"
# requires = "numpyro>=0.18.0 and jax<0.12.2"
# ///
"""`random_nnx_module` cannot put a prior on the layers of an `nnx.Sequential`.

It joins the parts of a parameter's path as text, and layers are numbered by integers.
`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import numpyro
import numpyro.distributions as dist
from flax import nnx
from numpyro.contrib.module import random_nnx_module


def check_sites(network):
    with numpyro.handlers.seed(rng_seed=0), numpyro.handlers.trace() as trace:
        random_nnx_module("net", network, dist.Normal(0, 1))
    names = [name for name, site in trace.items() if site["type"] == "sample"]
    assert len(names) == 2, f"the sampled sites are {names}, not a kernel and a bias"


def test_sequential():
    check_sites(nnx.Sequential(nnx.Linear(1, 1, rngs=nnx.Rngs(0))))


def test_single_layer():
    check_sites(nnx.Linear(1, 1, rngs=nnx.Rngs(0)))


if __name__ == "__main__":
    test_sequential()
