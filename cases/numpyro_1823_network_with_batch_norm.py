# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy", "flax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-01T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1823"
# tags = ["internal-exception", "inference"]
# apis = ["numpyro.contrib.module.random_flax_module"]
# marks = ["argument mutable"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1823"
# reported = ["jax==0.4.28", "numpyro==0.15.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_batch_norm]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_batch_norm.known_failures]]
# when = "numpyro<0.15.1"
# raises = "AssertionError"
# via = 'contrib/module\.py:flax_module'
#
# [tool.jaxbugs.scenarios.test_layer_norm]
# role = "control"
# ///
"""A Flax network with `BatchNorm` cannot be sampled through `random_flax_module`.

The potential energy is given the network's parameters but not its running statistics, which fails
an assertion. It should be finite.
"""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpyro.distributions as dist
from numpyro.contrib.module import random_flax_module
from numpyro.infer.util import initialize_model


def check_potential(layer, **options):
    def model():
        random_flax_module("net", layer, dist.Normal(0, 1), input_shape=(2, 1), **options)

    start = initialize_model(jax.random.PRNGKey(0), model).param_info
    assert jnp.isfinite(start.potential_energy), f"the potential is {start.potential_energy}"


def test_batch_norm():
    check_potential(nn.BatchNorm(use_running_average=True), mutable=["batch_stats"])


def test_layer_norm():
    check_potential(nn.LayerNorm())


if __name__ == "__main__":
    test_batch_norm()
