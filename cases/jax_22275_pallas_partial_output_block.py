# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/22275"
# tags = ["internal-exception", "regression", "pallas"]
# apis = ["jax.experimental.pallas.pallas_call"]
# marks = ["argument interpret == True", "argument out_specs or grid_spec"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f02d32c680d7"
# reported = ["jax==0.4.30"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_last_block_partial]
# role = "bug"
# requires = "jax>=0.4.21"
#
# [[tool.jaxbugs.scenarios.test_last_block_partial.known_failures]]
# when = "jax>=0.4.29,<0.4.31"
# raises = "ValueError"
# match = 'type of return operand 0 .*tensor<8xf32>'
#
# [tool.jaxbugs.scenarios.test_whole_blocks]
# role = "control"
# requires = "jax>=0.4.21"
# ///
"""An interpreted Pallas kernel fails if its blocks do not divide the output.

The output was padded to whole blocks, and the padding was never cut off. What the last block writes
beyond the end should be dropped.
"""

import jax
import numpy as np
from jax.experimental import pallas as pl


def check_doubling(length):
    def kernel(x_ref, out_ref):
        out_ref[...] = 2 * x_ref[...]

    x = np.arange(length, dtype=np.float32)
    blocks = pl.BlockSpec(block_shape=(4,), index_map=lambda i: (i,))
    double = pl.pallas_call(
        kernel,
        out_shape=jax.ShapeDtypeStruct(x.shape, x.dtype),
        grid=(2,),
        in_specs=[blocks],
        out_specs=blocks,
        interpret=True,
    )
    np.testing.assert_array_equal(double(x), 2 * x)


def test_last_block_partial():
    check_doubling(6)


def test_whole_blocks():
    check_doubling(8)


if __name__ == "__main__":
    test_last_block_partial()
