# /// script
# dependencies = ["jax", "flax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/issues/5576"
# tags = ["silent-wrong"]
# apis = ["flax.nnx.WeightNorm"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.11.1", "flax==0.12.9"]
#
# [tool.jaxbugs.scenarios.test_weight_norm]
# role = "bug"
# requires = "flax>=0.12.1 and jax<0.12.2"
# known_failures = [
#   { raises = "AssertionError", match = 'changed the kernel from 5' },
# ]
#
# [tool.jaxbugs.scenarios.test_bare_layer]
# role = "control"
# requires = "flax>=0.12.1 and jax<0.12.2"
# ///
"""`nnx.WeightNorm` overwrites the kernel of the layer it wraps.

Weight normalisation only changes how the kernel is used, so a forward pass should leave the stored
values alone. Instead they are replaced by the normalised ones.

`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, which dropped the private
`jax._src.tree_util._registry`. So the case is skipped from there on, and says nothing of a fix.
"""

import numpy as np
from flax import nnx


def check_kernel_survives(wrap):
    layer = nnx.Linear(3, 2, kernel_init=nnx.initializers.constant(5.0), rngs=nnx.Rngs(0))
    wrap(layer)(np.ones((1, 3), np.float32))
    got = np.asarray(layer.kernel[...])
    assert (got == 5).all(), f"a forward pass changed the kernel from 5 to {got[0, 0]}"


def test_weight_norm():
    check_kernel_survives(lambda layer: nnx.WeightNorm(layer, rngs=nnx.Rngs(1)))


def test_bare_layer():
    check_kernel_survives(lambda layer: layer)


if __name__ == "__main__":
    test_weight_norm()
