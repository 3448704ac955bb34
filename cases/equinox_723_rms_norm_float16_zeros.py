# /// script
# dependencies = ["jax[cpu]", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/723"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.RMSNorm"]
# marks = ["uses float16"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/8911e1760019"
# reported = ["jax==0.4.28", "equinox==0.11.4"]
#
# [tool.jaxbugs.scenarios.test_float16]
# role = "bug"
# requires = "equinox>=0.11.3"
#
# [[tool.jaxbugs.scenarios.test_float16.known_failures]]
# when = "equinox<0.11.5"
# raises = "AssertionError"
# match = 'the normalised vector is \[.*\.\] in size'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# requires = "equinox>=0.11.3"
# ///
"""`RMSNorm` returns zeros for a float16 vector with an entry of 256 or more.

The squares are taken in float16, where they overflow. The result should be the vector over its root
mean square, which is of order one.
"""

import equinox as eqx
import jax.numpy as jnp
import numpy as np


def check_normalised(dtype):
    values = np.array([300.0, -100.0, 20.0])
    got = np.asarray(eqx.nn.RMSNorm(3)(jnp.asarray(values.astype(dtype))), float)
    want = values / np.sqrt(np.mean(values**2))
    assert np.allclose(got, want, atol=1e-2), f"the normalised vector is {np.abs(got)} in size"


def test_float16():
    check_normalised(np.float16)


def test_float32():
    check_normalised(np.float32)


if __name__ == "__main__":
    test_float16()
