# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28334"
# tags = ["internal-exception", "regression", "sharding", "multi-device"]
# apis = ["jax.numpy.argmax", "jax.numpy.argmin"]
# marks = ["uses shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/4c2c6a2b3cbb"
# reported = ["jax==0.6.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_argmax]
# role = "bug"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_argmax.known_failures]]
# when = "jax>=0.6.0,<0.6.1"
# raises = "ValueError"
# match = 'Primitive reduce requires varying manual axes to match'
#
# [tool.jaxbugs.scenarios.test_max]
# role = "control"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`argmax` fails inside `shard_map`.

It reduces the values together with their indices, and only the values were marked as varying over
the devices. Each device should find the maximum of its own rows.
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

LOGITS = np.float32([[1, 5, 2], [7, 0, 3]])


def on_each_device(function):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")
    return jax.jit(shard_map(function, mesh=mesh, in_specs=spec, out_specs=spec))(LOGITS)


def test_argmax():
    assert on_each_device(lambda rows: jnp.argmax(rows, axis=1)).tolist() == [1, 0]


def test_max():
    assert on_each_device(lambda rows: jnp.max(rows, axis=1)).tolist() == [5, 7]


if __name__ == "__main__":
    test_argmax()
