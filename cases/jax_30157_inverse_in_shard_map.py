# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/30157"
# tags = ["internal-exception", "regression", "sharding", "multi-device"]
# apis = ["jax.numpy.linalg.inv"]
# marks = ["uses shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a06e9e3b2df7"
# reported = ["jax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_inv]
# role = "bug"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_inv.known_failures]]
# when = "jax>=0.6.0,<0.7.0"
# raises = "TypeError"
# match = 'cotangent type does not match function output'
#
# [tool.jaxbugs.scenarios.test_solve_for_sharded_identity]
# role = "control"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`linalg.inv` fails inside `shard_map`.

It solves for an identity matrix, which was not marked as varying over the devices as the input is.
Each device should invert its own matrix.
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


def check_inverse(invert):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")
    matrices = np.float32([[[2, 1], [1, 3]], [[4, 0], [1, 2]]])
    got = jax.jit(shard_map(invert, mesh=mesh, in_specs=spec, out_specs=spec))(matrices)
    np.testing.assert_allclose(got, np.linalg.inv(matrices), atol=1e-5)


def test_inv():
    check_inverse(jnp.linalg.inv)


def test_solve_for_sharded_identity():
    check_inverse(lambda matrix: jnp.linalg.solve(matrix, 0 * matrix + jnp.eye(2)))


if __name__ == "__main__":
    test_inv()
