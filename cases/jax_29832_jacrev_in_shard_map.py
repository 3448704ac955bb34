# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29832"
# tags = ["internal-exception", "gradient", "sharding", "multi-device"]
# apis = ["jax.jacrev", "jax.jacobian"]
# marks = ["uses shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/720d4d122192"
# reported = ["jax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jacrev]
# role = "bug"
# requires = "jax>=0.6.0"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_jacrev.known_failures]]
# when = "jax<0.7.0"
# raises = "ValueError"
# match = 'unexpected JAX type .* for argument to vjp function'
#
# [tool.jaxbugs.scenarios.test_by_hand]
# role = "control"
# requires = "jax>=0.6.0"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`jacrev` fails inside `shard_map`.

The basis vectors that it pulls back were not marked as varying over the devices, as the outputs
are. Each device should get the Jacobian of its own part.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import Mesh, PartitionSpec

try:
    from jax import shard_map
except ImportError:
    from jax.experimental.shard_map import shard_map


def check_jacobians(jacobian):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")
    sharded = shard_map(jacobian, mesh=mesh, in_specs=spec, out_specs=spec)
    got = jax.jit(sharded)(np.float32([1, 2, 3, 4]))
    assert got.tolist() == [[2, 0], [0, 4], [6, 0], [0, 8]]


def test_jacrev():
    check_jacobians(jax.jacrev(lambda x: x * x))


def test_by_hand():
    check_jacobians(lambda x: 2 * x * np.eye(2, dtype=np.float32))


if __name__ == "__main__":
    test_jacrev()
