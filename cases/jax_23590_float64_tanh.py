# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
# constraint-dependencies = ["jax==0.4.32", "jaxlib==0.4.32"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23590"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.numpy.tanh", "jax.lax.tanh", "jax.nn.tanh"]
# marks = ["with 64-bit mode"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/80e1c94de63e"
# reported = ["jax==0.4.32"]
# pins = [{ when = "jax==0.4.32", require = ["jaxlib==0.4.32"] }]
#
# [tool.jaxbugs.scenarios.test_float64]
# role = "bug"
# env = { JAX_ENABLE_X64 = "1" }
#
# [[tool.jaxbugs.scenarios.test_float64.known_failures]]
# when = "jax>=0.4.32,<0.4.33"
# raises = "AssertionError"
# match = 'the taper lets 5551\.\d+ through'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# env = { JAX_ENABLE_X64 = "1" }
# ///
"""`tanh` in float64 never reaches -1 or 1 on the CPU.

It stops one unit in the last place short. A taper `(1 + tanh(x)) / 2` should be zero far below
zero, but lets through a part of whatever large value it was meant to switch off.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["JAX_ENABLE_X64"] = "1"

import jax.numpy as jnp
import numpy as np


def check_taper(dtype):
    x = np.array(-50, dtype)
    got, want = 1e20 * (1 + jnp.tanh(x)) / 2, 1e20 * (1 + np.tanh(x)) / 2
    assert got.dtype == dtype
    assert got == want, f"the taper lets {got} through, not {want}"


def test_float64():
    check_taper(np.float64)


def test_float32():
    check_taper(np.float32)


if __name__ == "__main__":
    test_float64()
