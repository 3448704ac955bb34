# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28070"
# tags = ["internal-exception", "multi-device"]
# apis = ["jax.numpy.cumsum"]
# marks = ["uses Explicit", "with several devices"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/fb16d53335e2"
# reported = ["jax==0.5.3"]
#
# [tool.jaxbugs.scenarios.test_rows_sharded]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
#
# [[tool.jaxbugs.scenarios.test_rows_sharded.known_failures]]
# when = "jax<0.6.0"
# raises = "NotImplementedError"
# match = 'Only trivial windowing is supported along'
#
# [tool.jaxbugs.scenarios.test_nothing_sharded]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
# ///
"""`cumsum` along a whole axis is refused when another axis is sharded over an explicit mesh.

The sharding rule of `reduce_window` compares a pair of paddings with a number, and so sees padding
where there is none. Each device holds whole rows, and their running sums should be NumPy's.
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


def check_running_sums(spec):
    mesh = Mesh(np.array(jax.devices()), ("i",), axis_types=(jax.sharding.AxisType.Explicit,))
    table = np.arange(6, dtype=np.float32).reshape(2, 3)
    sharded = jax.device_put(table, NamedSharding(mesh, spec))
    set_mesh = getattr(jax, "set_mesh", None) or jax.sharding.use_mesh
    with set_mesh(mesh):
        got = jax.jit(lambda x: jnp.cumsum(x, axis=1))(sharded)
    np.testing.assert_array_equal(got, table.cumsum(axis=1))


def test_rows_sharded():
    check_running_sums(PartitionSpec("i", None))


def test_nothing_sharded():
    check_running_sums(PartitionSpec(None, None))


if __name__ == "__main__":
    test_rows_sharded()
