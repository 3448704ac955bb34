# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31689"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.round", "jax.numpy.around"]
# marks = ["argument decimals or 2 > 38"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/7f64e44f349b"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_forty_decimals]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.0", raises = "AssertionError", match = 'the rounded number is nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_twenty_decimals]
# role = "control"
# ///
"""`round` to more decimals than the dtype can scale by gives NaN.

The factor 10 ** decimals overflows. A number with fewer decimals should come back unchanged, as it
does from Python's `round`. NumPy overflows too, and so is no oracle here.
"""

import jax.numpy as jnp
import numpy as np


def check_round(decimals):
    got = float(jnp.round(np.float32(0.375), decimals))
    assert abs(got - round(0.375, decimals)) < 1e-6, f"the rounded number is {got}"


def test_forty_decimals():
    check_round(40)


def test_twenty_decimals():
    check_round(20)


if __name__ == "__main__":
    test_forty_decimals()
