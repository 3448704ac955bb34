# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-04-03T21:45:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/20390"
# tags = ["silent-wrong", "multi-device"]
# apis = ["jax.numpy.zeros_like", "jax.numpy.full_like", "jax.lax.full_like"]
# marks = ["uses ShapeDtypeStruct or eval_shape", "with several devices"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/5f467b96af27"
# reported = ["jax==0.4.25"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_description]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# known_failures = [
#   { when = "jax<0.4.26", raises = "AssertionError", match = 'the shards have sizes \[' },
# ]
#
# [tool.jaxbugs.scenarios.test_array]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [tool.jaxbugs.scenarios.test_sharding_as_device]
# role = "workaround"
# requires = "jax>=0.4.24"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`zeros_like` ignores the sharding of a `ShapeDtypeStruct`, and puts everything on one device.

The result should be spread over the devices as described, as it is for an array with that sharding.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def check_shards(make_template):
    sharding = NamedSharding(Mesh(np.array(jax.devices()), ("rows",)), PartitionSpec("rows"))
    zeros = jnp.zeros_like(make_template(sharding))
    sizes = [shard.data.size for shard in zeros.addressable_shards]
    assert sizes == [3, 3], f"the shards have sizes {sizes}"


def test_description():
    check_shards(lambda sharding: jax.ShapeDtypeStruct((6,), np.float32, sharding=sharding))


def test_array():
    check_shards(lambda sharding: jax.device_put(np.ones(6, np.float32), sharding))


def test_sharding_as_device():
    sharding = NamedSharding(Mesh(np.array(jax.devices()), ("rows",)), PartitionSpec("rows"))
    template = jax.ShapeDtypeStruct((6,), np.float32, sharding=sharding)
    zeros = jnp.zeros_like(template, device=template.sharding)
    sizes = [shard.data.size for shard in zeros.addressable_shards]
    assert sizes == [3, 3], f"the shards have sizes {sizes}"


if __name__ == "__main__":
    test_description()
