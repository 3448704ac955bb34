# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-01T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/876"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.LayerNorm", "equinox.nn.GroupNorm"]
# marks = ["uses float16"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/e2d7e38321ea"
# reported = ["jax==0.4.33", "equinox==0.11.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_float16]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_float16.known_failures]]
# when = "equinox<0.11.8"
# raises = "AssertionError"
# match = 'normalised to \[-?0\. +-?0\. +-?0\. +-?0\.\]'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# ///
"""`LayerNorm` gives zeros for float16 activations of a few hundred.

Their variance overflows float16, and `GroupNorm` computes it alike. The result should have a
variance of one.
"""

import equinox as eqx
import jax
import numpy as np

ACTIVATIONS = np.array([-500.0, -100.0, 200.0, 400.0])


def check_norm(dtype):
    got = np.float32(jax.jit(lambda x: eqx.nn.LayerNorm(4)(x))(ACTIVATIONS.astype(dtype)))
    expected = (ACTIVATIONS - ACTIVATIONS.mean()) / ACTIVATIONS.std()
    assert np.allclose(got, expected, atol=0.01), f"normalised to {got}, not {expected}"


def test_float16():
    check_norm(np.float16)


def test_float32():
    check_norm(np.float32)


if __name__ == "__main__":
    test_float16()
