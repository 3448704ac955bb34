# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21403"
# tags = ["silent-wrong", "multi-device"]
# apis = ["jax.numpy.cumsum", "jax.lax.cumsum"]
# marks = ["with several devices", "uses NamedSharding or with_sharding_constraint"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_summed_axis_sharded]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=4", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_summed_axis_sharded.known_failures]]
# when = "jax<0.4.29"
# raises = "AssertionError"
# match = 'wrong running sums\s+Mismatched elements'
#
# [tool.jaxbugs.scenarios.test_summed_axis_whole]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=4", JAX_PLATFORMS = "cpu" }
# ///
"""`cumsum` gives wrong numbers along an axis that is sharded.

XLA partitioned some concatenations wrongly, and the running sum is built from them. However the
input is spread over the devices, the result should be NumPy's.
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


def check_running_sums(spec):
    mesh = Mesh(np.array(jax.devices()).reshape(2, 2), ("rows", "columns"))
    everywhere = NamedSharding(mesh, PartitionSpec())

    def running_sums(table):
        return jnp.cumsum(jax.lax.with_sharding_constraint(table, NamedSharding(mesh, spec)), 1)

    table = np.arange(1, 33, dtype=np.int32).reshape(2, 16)
    got = jax.jit(running_sums, in_shardings=everywhere, out_shardings=everywhere)(table)
    np.testing.assert_array_equal(got, table.cumsum(1), err_msg="wrong running sums")


def test_summed_axis_sharded():
    check_running_sums(PartitionSpec("rows", "columns"))


def test_summed_axis_whole():
    check_running_sums(PartitionSpec("rows", None))


if __name__ == "__main__":
    test_summed_axis_sharded()
