# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-22T20:56:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24576"
# tags = ["silent-wrong", "multi-device"]
# apis = ["jax.numpy.concatenate"]
# marks = ["with several devices", "uses NamedSharding or with_sharding_constraint"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.34"]
#
# [tool.jaxbugs.scenarios.test_mesh_with_unused_axis]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=4", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_mesh_with_unused_axis.known_failures]]
# when = "jax<0.5.0"
# raises = "AssertionError"
# match = 'wrong joined array\s+Mismatched elements'
#
# [tool.jaxbugs.scenarios.test_mesh_without_unused_axis]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=4", JAX_PLATFORMS = "cpu" }
# ///
"""`concatenate` multiplies the values of arrays that are sharded over only one axis of a mesh.

With two copies of each shard, every element comes out doubled. The result should be NumPy's,
however many copies there are.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def check_join(copies):
    mesh = Mesh(np.array(jax.devices()[: 2 * copies]).reshape(2, copies), ("used", "unused"))
    parts = [np.float32([1, 2]), np.float32([3, 4, 5, 6, 7, 8])]
    got = jnp.concatenate(jax.device_put(parts, NamedSharding(mesh, PartitionSpec("used"))))
    np.testing.assert_array_equal(got, np.concatenate(parts), err_msg="wrong joined array")


def test_mesh_with_unused_axis():
    check_join(copies=2)


def test_mesh_without_unused_axis():
    check_join(copies=1)


if __name__ == "__main__":
    test_mesh_with_unused_axis()
