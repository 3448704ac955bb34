# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/23534"
# tags = ["internal-exception", "pallas"]
# apis = ["jax.experimental.pallas.pallas_call"]
# marks = ["argument interpret == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/e0faa596b3d6"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_odd_places]
# role = "bug"
# requires = "jax>=0.4.32"
#
# [[tool.jaxbugs.scenarios.test_odd_places.known_failures]]
# when = "jax<0.4.34"
# raises = "TypeError"
# match = 'limit_indices \(9,\) for operand shape \(8,\)'
#
# [tool.jaxbugs.scenarios.test_even_places]
# role = "control"
# requires = "jax>=0.4.32"
# ///
"""An interpreted Pallas kernel cannot read `ref[1::2]`.

The end of the slice was put a whole stride after its last element, and so beyond the array.
"""

import jax
import numpy as np
from jax.experimental import pallas as pl


def check_every_other(start):
    def kernel(x_ref, out_ref):
        out_ref[...] = x_ref[start::2]

    x = np.arange(8, dtype=np.float32)
    got = pl.pallas_call(kernel, out_shape=jax.ShapeDtypeStruct((4,), x.dtype), interpret=True)(x)
    np.testing.assert_array_equal(got, x[start::2])


def test_odd_places():
    check_every_other(1)


def test_even_places():
    check_every_other(0)


if __name__ == "__main__":
    test_odd_places()
