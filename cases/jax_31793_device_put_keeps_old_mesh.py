# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31793"
# tags = ["silent-wrong", "multi-device"]
# apis = ["jax.device_put", "jax.typeof"]
# marks = ["uses Explicit", "uses SingleDeviceSharding"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/6093c0499f60"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_moved_from_mesh]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
#
# [[tool.jaxbugs.scenarios.test_moved_from_mesh.known_failures]]
# when = "jax<0.7.2"
# raises = "AssertionError"
# match = 'on one device, but its type has the mesh axes'
#
# [tool.jaxbugs.scenarios.test_moved_from_host]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.5.3"
# ///
"""After `device_put` to one device, the type of an array still has the explicit mesh that it left.

`jax.typeof` should agree with the array's sharding and name no mesh axis. In the report the stale
mesh made a later jitted call fail.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec, SingleDeviceSharding

VALUES = np.float32([1, 2, 3, 4])


def check_move(source):
    moved = jax.device_put(source, SingleDeviceSharding(jax.devices()[0]))
    np.testing.assert_array_equal(moved, VALUES, err_msg="wrong values")
    assert len(moved.devices()) == 1, "the array was not moved"
    axes = jax.typeof(moved).sharding.mesh.axis_names
    assert not axes, f"the array is on one device, but its type has the mesh axes {axes}"


def test_moved_from_mesh():
    mesh = Mesh(np.array(jax.devices()), ("i",), axis_types=(jax.sharding.AxisType.Explicit,))
    check_move(jax.device_put(VALUES, NamedSharding(mesh, PartitionSpec())))


def test_moved_from_host():
    check_move(VALUES)


if __name__ == "__main__":
    test_moved_from_mesh()
