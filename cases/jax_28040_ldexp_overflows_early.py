# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/28040"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.numpy.ldexp"]
# marks = ["argument 2 >= 128"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/aae929313f67"
# reported = ["jax==0.5.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_exponent_beyond_float32]
# role = "bug"
# known_failures = [
#   { when = "jax>=0.4.34,<0.6.1", raises = "AssertionError", match = 'ldexp gives inf' },
# ]
#
# [tool.jaxbugs.scenarios.test_exponent_within_float32]
# role = "control"
# ///
"""`ldexp` gives infinity for a large exponent, although a small mantissa keeps the result finite.

It computes 2 ** exponent on its own, which overflows. The result should be that of `math.ldexp`.
"""

import math

import jax.numpy as jnp
import numpy as np


def check_ldexp(exponent):
    mantissa = 3 / 2**20
    got = float(jnp.ldexp(np.float32(mantissa), np.int32(exponent)))
    assert math.isclose(got, math.ldexp(mantissa, exponent), rel_tol=1e-4), f"ldexp gives {got}"


def test_exponent_beyond_float32():
    check_ldexp(135)


def test_exponent_within_float32():
    check_ldexp(100)


if __name__ == "__main__":
    test_exponent_beyond_float32()
