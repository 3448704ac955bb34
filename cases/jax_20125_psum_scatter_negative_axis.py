# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-04-03T21:45:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/20125"
# tags = ["internal-exception", "multi-device", "regression"]
# apis = ["jax.lax.psum_scatter"]
# marks = ["argument scatter_dimension < 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/abc5c627dc1e"
# reported = ["jax==0.4.25"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_axis_from_the_end]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_axis_from_the_end.known_failures]]
# when = "jax>=0.4.21,<0.11.0"
# raises = "ValueError"
# match = 'Cannot lower jaxpr with verifier errors:'
#
# [tool.jaxbugs.scenarios.test_axis_from_the_start]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""`psum_scatter` with a negative `scatter_dimension` makes a program that fails verification.

The number goes to the compiler as it is. As for `all_gather`, -1 should mean the last axis, so each
device should get its share of the columns of the sum.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np


def check_scatter(axis):
    def scatter(table):
        return jax.lax.psum_scatter(table, "i", scatter_dimension=axis, tiled=True)

    tables = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    got = jax.pmap(scatter, axis_name="i")(tables)
    np.testing.assert_array_equal(got, np.split(tables.sum(0), 2, axis=1))


def test_axis_from_the_end():
    check_scatter(-1)


def test_axis_from_the_start():
    check_scatter(1)


if __name__ == "__main__":
    test_axis_from_the_end()
