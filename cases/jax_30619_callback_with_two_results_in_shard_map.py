# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-08-20T15:55:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/30619"
# tags = ["internal-exception", "regression", "sharding", "multi-device"]
# apis = ["jax.pure_callback"]
# marks = ["uses shard_map"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/1237f5a86ea5"
# reported = ["jax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_results]
# role = "bug"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_two_results.known_failures]]
# when = "jax>=0.7.0,<0.7.1"
# raises = "ValueError"
# match = '1 shardings vs 2 values'
#
# [tool.jaxbugs.scenarios.test_one_result]
# role = "control"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""A `pure_callback` with two results cannot be compiled inside `shard_map`.

With the Shardy partitioner the call got one sharding, however many results it had.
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


def check_multiples(count):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")

    def multiples(x):
        return [np.asarray(x) * np.float32(n + 2) for n in range(count)]

    def on_host(x):
        return jax.pure_callback(multiples, [jax.ShapeDtypeStruct(x.shape, x.dtype)] * count, x)

    x = np.float32([1, 2, 3, 4])
    got = jax.jit(shard_map(on_host, mesh=mesh, in_specs=spec, out_specs=spec))(x)
    np.testing.assert_array_equal(got, multiples(x))


def test_two_results():
    check_multiples(2)


def test_one_result():
    check_multiples(1)


if __name__ == "__main__":
    test_two_results()
