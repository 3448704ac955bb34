# /// script
# dependencies = ["jax[cpu]", "numpy", "absl-py"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/1e48adc6982c"
# tags = ["silent-wrong", "pallas"]
# apis = ["jax.experimental.pallas.pallas_call"]
# marks = ["argument interpret == True", "argument in_specs or grid_spec"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/1e48adc6982c"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_last_block_partial]
# role = "bug"
# requires = "jax>=0.4.21"
#
# [[tool.jaxbugs.scenarios.test_last_block_partial.known_failures]]
# when = "jax<0.4.29"
# raises = "AssertionError"
# match = 'the sums of the blocks are \[6\.0, 5\.0\]'
#
# [tool.jaxbugs.scenarios.test_whole_blocks]
# role = "control"
# requires = "jax>=0.4.21"
# ///
"""An interpreted Pallas kernel gets the wrong elements in a last block that overhangs its input.

The block was moved back until it fitted, so a kernel that masks the overhang counts some elements
twice and others never. The block should start where its index says.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import pallas as pl


def check_block_sums(length):
    def kernel(x_ref, out_ref):
        is_inside = 4 * pl.program_id(0) + jnp.arange(4) < length
        out_ref[...] = jnp.where(is_inside, x_ref[...], 0).sum(keepdims=True)

    x = np.arange(length, dtype=np.float32)
    block_sums = pl.pallas_call(
        kernel,
        out_shape=jax.ShapeDtypeStruct((2,), x.dtype),
        grid=(2,),
        in_specs=[pl.BlockSpec(block_shape=(4,), index_map=lambda i: (i,))],
        out_specs=pl.BlockSpec(block_shape=(1,), index_map=lambda i: (i,)),
        interpret=True,
    )
    got, want = block_sums(x).tolist(), [float(x[:4].sum()), float(x[4:].sum())]
    assert got == want, f"the sums of the blocks are {got}, not {want}"


def test_last_block_partial():
    check_block_sums(6)


def test_whole_blocks():
    check_block_sums(8)


if __name__ == "__main__":
    test_last_block_partial()
