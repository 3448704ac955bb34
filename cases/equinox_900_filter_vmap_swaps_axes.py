# /// script
# dependencies = ["jax", "equinox"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-05T23:22:36Z"
# constraint-dependencies = ["equinox==0.11.8"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/900"
# tags = ["silent-wrong"]
# apis = ["equinox.filter_vmap"]
# marks = ["argument out_axes >= 2"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/62dbabad79a0"
# reported = ["jax==0.4.35", "equinox==0.11.8"]
#
# [tool.jaxbugs.scenarios.test_batch_axis_last]
# role = "bug"
# requires = "equinox>=0.10.0"
#
# [[tool.jaxbugs.scenarios.test_batch_axis_last.known_failures]]
# when = "equinox<0.11.9"
# raises = "AssertionError"
# match = 'the stacked matrices are \[\[\['
#
# [tool.jaxbugs.scenarios.test_batch_axis_second]
# role = "control"
# requires = "equinox>=0.10.0"
# ///
"""`filter_vmap` transposes the other axes of its result when `out_axes` is 2 or more.

The batch axis is swapped with the one at `out_axes`. It should be moved there, with the others left
in order, as `jax.vmap` does. A batch of square matrices keeps its shape, so nothing gives it away.
"""

import equinox as eqx
import jax.numpy as jnp
import numpy as np


def check_stacking(axis):
    matrices = np.arange(12, dtype=np.float32).reshape(3, 2, 2)
    got = np.asarray(eqx.filter_vmap(lambda m: m, out_axes=axis)(jnp.asarray(matrices)))
    want = np.stack(list(matrices), axis=axis)
    assert np.array_equal(got, want), f"the stacked matrices are {got.tolist()}"


def test_batch_axis_last():
    check_stacking(2)


def test_batch_axis_second():
    check_stacking(1)


if __name__ == "__main__":
    test_batch_axis_last()
