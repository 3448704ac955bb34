# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39309"
# tags = ["silent-wrong", "regression", "multi-device"]
# apis = ["jax.numpy.reshape", "jax.lax.reshape"]
# marks = ["uses Explicit", "with several devices"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/bdcc9936c8c6"
# reported = ["jax==0.11.0"]
#
# [tool.jaxbugs.scenarios.test_one_row]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
#
# [[tool.jaxbugs.scenarios.test_one_row.known_failures]]
# when = "jax>=0.11.0,<0.11.1"
# raises = "AssertionError"
# match = 'the rows are sharded over None, not over .batch.'
#
# [tool.jaxbugs.scenarios.test_two_rows]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
# ///
"""`reshape` forgets the explicit sharding of a dimension of size one.

Splitting the columns leaves the rows alone, so they should stay sharded over their mesh axis, also
when there is one row. The values are right, but operations that need equal shardings, like the
report's `concatenate`, then refuse the result.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def check_split(rows):
    explicit = (jax.sharding.AxisType.Explicit,) * 2
    mesh = Mesh(np.array([jax.devices()]), ("batch", "features"), axis_types=explicit)
    table = np.arange(rows * 12, dtype=np.float32).reshape(rows, 12)
    sharded = jax.device_put(table, NamedSharding(mesh, PartitionSpec("batch", "features")))
    set_mesh = getattr(jax, "set_mesh", None) or jax.sharding.use_mesh
    with set_mesh(mesh):
        split = jax.jit(lambda x: x.reshape(rows, 4, 3))(sharded)
    np.testing.assert_array_equal(split, table.reshape(rows, 4, 3), err_msg="wrong values")
    axis = jax.typeof(split).sharding.spec[0]
    assert axis == "batch", f"the rows are sharded over {axis!r}, not over 'batch'"


def test_one_row():
    check_split(rows=1)


def test_two_rows():
    check_split(rows=2)


if __name__ == "__main__":
    test_one_row()
