# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29881"
# tags = ["internal-exception", "regression", "sharding", "multi-device"]
# apis = ["jax.numpy.searchsorted", "jax.random.choice"]
# marks = ["uses shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/2653c5b5db67"
# reported = ["jax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_default_method]
# role = "bug"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_default_method.known_failures]]
# when = "jax>=0.6.0,<0.7.0"
# raises = "TypeError"
# match = 'carry input and carry output must have equal types'
#
# [tool.jaxbugs.scenarios.test_compare_all]
# role = "control"
# requires = "jax>=0.4.31"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`searchsorted` fails inside `shard_map` on a sharded table, and so does a weighted `choice`.

Its loop starts from bounds that are alike on all devices and ends with bounds that differ, which
the type check refuses. Each device should search its own part.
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


def check_search(method):
    mesh, spec = Mesh(np.array(jax.devices()), ("data",)), PartitionSpec("data")

    def search(table, queries):
        return jnp.searchsorted(table, queries, method=method)

    sharded = jax.jit(shard_map(search, mesh=mesh, in_specs=spec, out_specs=spec))
    assert sharded(np.arange(8.0), np.array([2.5, 4.5])).tolist() == [3, 1]


def test_default_method():
    check_search("scan")


def test_compare_all():
    check_search("compare_all")


if __name__ == "__main__":
    test_default_method()
