# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28193"
# tags = ["internal-exception", "gradient", "regression", "multi-device"]
# apis = ["jax.shard_map", "jax.experimental.shard_map.shard_map", "jax.grad", "jax.value_and_grad"]
# marks = ["under shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/0f067c54a54f"
# reported = ["jax==0.6.0"]
#
# [tool.jaxbugs.scenarios.test_grad_inside]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_grad_inside.known_failures]]
# when = "jax>=0.6.0,<0.6.1"
# raises = "ValueError"
# match = 'unexpected JAX type .* vjp .* expected float32\[\]\{i\}'
#
# [tool.jaxbugs.scenarios.test_grad_outside]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`grad` inside `shard_map` rejects the cotangent that it made itself.

The loss differs between devices, while the 1 that starts the backward pass is typed as the same on
all. The gradient of the sum of cubes should be 3 x^2 on each shard.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import Mesh, PartitionSpec

if hasattr(jax, "shard_map"):
    shard_map = jax.shard_map
else:
    from jax.experimental.shard_map import shard_map

X = np.float32([1, 2, 3, 4])


def on_each_shard(function):
    mesh, spec = Mesh(np.array(jax.devices()), ("i",)), PartitionSpec("i")
    return shard_map(function, mesh=mesh, in_specs=spec, out_specs=spec)


def test_grad_inside():
    gradient = on_each_shard(jax.grad(lambda x: (x**3).sum()))
    np.testing.assert_allclose(jax.jit(gradient)(X), 3 * X**2)


def test_grad_outside():
    gradient = jax.grad(lambda x: on_each_shard(lambda x: x**3)(x).sum())
    np.testing.assert_allclose(jax.jit(gradient)(X), 3 * X**2)


if __name__ == "__main__":
    test_grad_inside()
