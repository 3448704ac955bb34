# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38105"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.heaviside"]
# marks = ["argument 1 == nan"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/88b3d133903d"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_nan]
# role = "bug"
# known_failures = [
#   { when = "jax<0.10.2", raises = "AssertionError", match = 'the step at nan is' },
# ]
#
# [tool.jaxbugs.scenarios.test_zero]
# role = "control"
# ///
"""`heaviside` treats NaN as zero, and returns its second argument.

A NaN should pass through, as it does in NumPy, so that an earlier failure stays visible.
"""

import jax.numpy as jnp
import numpy as np


def check_step(x):
    x, middle = np.float32(x), np.float32(0.25)
    got, want = float(jnp.heaviside(x, middle)), np.heaviside(x, middle)
    assert np.array_equal(got, want, equal_nan=True), f"the step at {x} is {got}"


def test_nan():
    check_step(np.nan)


def test_zero():
    check_step(0)


if __name__ == "__main__":
    test_nan()
