# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23895"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.fft.idct", "jax.scipy.fft.idctn"]
# marks = ["with 64-bit mode"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/96268dcae6ed"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_inverse_transform]
# role = "bug"
# requires = "jax>=0.4.9"
# known_failures = [
#   { when = "jax<0.4.34", raises = "AssertionError", match = 'idct is off by \d\.\de-0[678]' },
# ]
#
# [tool.jaxbugs.scenarios.test_forward_transform]
# role = "control"
# requires = "jax>=0.4.9"
# ///
"""`idct` rounds float64 input to float32, and so loses half of the digits.

In 64-bit mode it should agree with its defining sum of cosines to about 1e-15, as `dct` does.
"""

import jax
import jax.scipy.fft
import numpy as np

jax.config.update("jax_enable_x64", True)

SIGNAL = np.array([0.1, 0.7, -1.3, 2.9])
# The orthonormal DCT-II. Its inverse is its transpose.
COSINES = np.cos(np.pi * np.outer(np.arange(4), np.arange(4) + 0.5) / 4) / np.sqrt(2)
COSINES[0] /= np.sqrt(2)


def check_transform(name, matrix):
    got = jax.jit(lambda x: getattr(jax.scipy.fft, name)(x, norm="ortho"))(SIGNAL)
    error = np.abs(np.asarray(got) - matrix @ SIGNAL).max()
    assert error < 1e-12, f"{name} is off by {error:.1e}"


def test_inverse_transform():
    check_transform("idct", COSINES.T)


def test_forward_transform():
    check_transform("dct", COSINES)


if __name__ == "__main__":
    test_inverse_transform()
