# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-12T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40629"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.sinc"]
# marks = ["under grad"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_near_zero]
# role = "bug"
# known_failures = [
#   { when = "jax<0.11.2", raises = "AssertionError", match = 'the slope is off by' },
# ]
#
# [tool.jaxbugs.scenarios.test_further_out]
# role = "control"
# ///
"""The gradient of `sinc` is noise near zero, where it should vanish.

The quotient rule subtracts two terms of size 1/x, so the error grows as x shrinks. A difference
that is zero but for rounding is enough to meet it.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_slopes(low, high):
    x = np.geomspace(low, high, 50, dtype=np.float32)
    got = jax.grad(lambda x: jnp.sinc(x).sum())(x)
    t = np.pi * x.astype(np.float64)
    series = np.pi * (-t / 3 + t**3 / 30 - t**5 / 840)
    error = np.abs(np.asarray(got) - series).max()
    assert error < 1e-3, f"the slope is off by {error:.2g} between {low} and {high}"


def test_near_zero():
    check_slopes(1e-8, 1e-5)


def test_further_out():
    check_slopes(0.05, 0.2)


if __name__ == "__main__":
    test_near_zero()
