# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-26T15:54:03Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/19935"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.isclose", "jax.numpy.allclose"]
# marks = ["argument atol or rtol", "dtype int8 or int16 or int32 or int64 or uint8 or uint32"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/2d95075ee55c"
# reported = ["jax==0.4.24"]
#
# [tool.jaxbugs.scenarios.test_integers]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_integers.known_failures]]
# when = "jax<0.4.25"
# raises = "AssertionError"
# match = 'isclose gives \[True, False, False\], not'
#
# [tool.jaxbugs.scenarios.test_floats]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_one_side_cast_to_float]
# role = "workaround"
# ///
"""`isclose` ignores its tolerances for integers, and tests for equality.

As in NumPy, 100 and 102 should be close when `atol` is 3.
"""

import jax.numpy as jnp
import numpy as np


def check_close(left_type, right_type):
    left, right = np.array([100, 102, 110], left_type), np.full(3, 100, right_type)
    got = jnp.isclose(left, right, atol=3).tolist()
    expected = np.isclose(left, right, atol=3).tolist()
    assert got == expected, f"isclose gives {got}, not {expected}"


def test_integers():
    check_close(np.int32, np.int32)


def test_floats():
    check_close(np.float32, np.float32)


def test_one_side_cast_to_float():
    check_close(np.int32, np.float32)


if __name__ == "__main__":
    test_integers()
