# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-04-03T21:45:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/15982"
# tags = ["internal-exception", "gradient", "multi-device"]
# apis = ["jax.lax.all_to_all"]
# marks = ["under grad", "argument tiled == True"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3fe65e2005e8"
# reported = ["jax==0.4.25"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_gradient]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.4.4"
#
# [[tool.jaxbugs.scenarios.test_gradient.known_failures]]
# when = "jax<0.4.26"
# raises = "ValueError"
# match = 'requires the size of'
# via = '_all_to_all_transpose_rule'
#
# [tool.jaxbugs.scenarios.test_value]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# requires = "jax>=0.4.4"
# ///
"""The gradient of `all_to_all` with `tiled=True` raises a ValueError about the size of an axis.

The backward pass makes an exchange that is not tiled. Here the exchange only turns shards of rows
into shards of columns, so the gradient of a weighted sum of its result should be the weights.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np
from jax.sharding import Mesh, PartitionSpec

if hasattr(jax, "shard_map"):
    shard_map = jax.shard_map
else:
    from jax.experimental.shard_map import shard_map

TABLE = np.arange(24, dtype=np.float32).reshape(4, 6)
WEIGHTS = 30 - TABLE


def weighted_sum(table):
    exchange = shard_map(
        lambda rows: jax.lax.all_to_all(rows, "i", split_axis=1, concat_axis=0, tiled=True),
        mesh=Mesh(np.array(jax.devices()), ("i",)),
        in_specs=PartitionSpec("i", None),
        out_specs=PartitionSpec(None, "i"),
    )
    return (exchange(table) * WEIGHTS).sum()


def test_gradient():
    np.testing.assert_allclose(jax.jit(jax.grad(weighted_sum))(TABLE), WEIGHTS)


def test_value():
    np.testing.assert_allclose(jax.jit(weighted_sum)(TABLE), (TABLE * WEIGHTS).sum())


if __name__ == "__main__":
    test_gradient()
