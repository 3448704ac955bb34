# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-01-20T22:27:05Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/34249"
# tags = ["internal-exception", "regression", "multi-device"]
# apis = ["jax.lax.psum"]
# marks = ["under vmap", "under shard_map"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/09c3f1c9238c"
# reported = ["jax==0.8.1"]
#
# [tool.jaxbugs.scenarios.test_batched_psum]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_batched_psum.known_failures]]
# when = "jax>=0.8.1,<0.9.0"
# raises = "TypeError"
# match = '_psum_invariant_abstract_eval.*keyword.*axis_index_groups'
#
# [tool.jaxbugs.scenarios.test_unbatched_psum]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [tool.jaxbugs.scenarios.test_batched_psum_unchecked]
# role = "workaround"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`vmap` of a `shard_map` that calls `psum` raises a TypeError about `axis_index_groups`.

The batching rule passes that parameter to a primitive that does not take it. Each row of the
batch should come back as the sum of its two halves.
"""

import inspect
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

ROWS = np.arange(12, dtype=np.float32).reshape(3, 4)
SUMS = ROWS[:, :2] + ROWS[:, 2:]


def add_halves(**options):
    return shard_map(
        lambda half: jax.lax.psum(half, "i"),
        mesh=Mesh(np.array(jax.devices()), ("i",)),
        in_specs=PartitionSpec("i"),
        out_specs=PartitionSpec(),
        **options,
    )


def test_batched_psum():
    np.testing.assert_array_equal(jax.vmap(add_halves())(ROWS), SUMS)


def test_unbatched_psum():
    np.testing.assert_array_equal(add_halves()(ROWS[0]), SUMS[0])


def test_batched_psum_unchecked():
    check = "check_vma" if "check_vma" in inspect.signature(shard_map).parameters else "check_rep"
    np.testing.assert_array_equal(jax.vmap(add_halves(**{check: False}))(ROWS), SUMS)


if __name__ == "__main__":
    test_batched_psum()
