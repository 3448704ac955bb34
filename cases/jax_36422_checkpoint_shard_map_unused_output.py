# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-04-16T12:32:11Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/36422"
# tags = ["internal-exception", "gradient", "remat", "sharding", "multi-device"]
# apis = ["jax.checkpoint", "jax.remat"]
# marks = ["argument policy", "uses shard_map"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f1ae31226e17"
# reported = ["jax==0.9.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_output_used]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_one_output_used.known_failures]]
# when = "jax>=0.4.20,<0.10.0"
# raises = "AssertionError"
# match = 'OrderedSet'
# via = 'partial_eval\.py:_partial_eval_jaxpr_custom_cached'
#
# [tool.jaxbugs.scenarios.test_both_outputs_used]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""The gradient of a checkpointed `shard_map` fails if one of its outputs is not used.

It takes a policy that saves values. Dropping an output should change nothing about the others.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, PartitionSpec

try:
    from jax import shard_map
except ImportError:
    from jax.experimental.shard_map import shard_map


def check_gradient(weight_of_first):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")
    layer = shard_map(
        lambda x: (jax.lax.exp(-x), jax.lax.exp(x)), mesh=mesh, in_specs=spec, out_specs=spec
    )

    def loss(x):
        first, second = layer(x)
        return jnp.sum(weight_of_first * first + second if weight_of_first else second)

    loss = jax.checkpoint(loss, policy=jax.checkpoint_policies.everything_saveable)
    x = np.float32([0, 1])
    want = np.exp(x) - weight_of_first * np.exp(-x)
    np.testing.assert_allclose(jax.jit(jax.grad(loss))(x), want, rtol=1e-5)


def test_one_output_used():
    check_gradient(0)


def test_both_outputs_used():
    check_gradient(2)


if __name__ == "__main__":
    test_one_output_used()
