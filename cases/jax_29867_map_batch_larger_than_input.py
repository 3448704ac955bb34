# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29867"
# tags = ["internal-exception", "control-flow", "sharding", "multi-device"]
# apis = ["jax.lax.map"]
# marks = ["argument batch_size", "uses Explicit"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/fe1cef42a3f3"
# reported = ["jax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_batch_larger_than_input]
# role = "bug"
# requires = "jax>=0.6.2"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_batch_larger_than_input.known_failures]]
# when = "jax<0.7.0"
# raises = "ShardingTypeError"
# match = 'This reshape is not supported'
#
# [tool.jaxbugs.scenarios.test_batch_equal_to_input]
# role = "control"
# requires = "jax>=0.6.2"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`lax.map` fails on an explicitly sharded array that is shorter than `batch_size`.

It reshaped an empty slice into no batches at all. The whole input should go through as the
remainder.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import AxisType, NamedSharding, PartitionSpec


def check_map(batch_size):
    mesh = jax.make_mesh((2,), ("data",), axis_types=(AxisType.Explicit,))
    values = np.arange(24, dtype=np.float32).reshape(3, 2, 4)
    sharded = jax.device_put(values, NamedSharding(mesh, PartitionSpec(None, "data", None)))
    set_mesh = getattr(jax, "set_mesh", None) or jax.sharding.use_mesh
    with set_mesh(mesh):
        got = jax.lax.map(lambda rows: rows.sum(-1), sharded, batch_size=batch_size)
    np.testing.assert_array_equal(got, values.sum(-1))


def test_batch_larger_than_input():
    check_map(batch_size=8)


def test_batch_equal_to_input():
    check_map(batch_size=3)


if __name__ == "__main__":
    test_batch_larger_than_input()
