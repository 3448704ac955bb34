# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21330"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.var", "jax.numpy.std"]
# marks = ["argument ddof > 1"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3c201e0b8c72"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_ddof_above_the_count]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.29", raises = "AssertionError", match = 'the variance is -8\.0, but' },
# ]
#
# [tool.jaxbugs.scenarios.test_ddof_below_the_count]
# role = "control"
# ///
"""`var` is negative when `ddof` exceeds the number of elements.

The sum of squares is divided by a negative count. No degrees of freedom are left, so the result
should not be a finite number: the array API standard asks for NaN, and NumPy gives infinity.
"""

import math

import jax.numpy as jnp
import numpy as np

SAMPLE = np.float32([1, 3, 5])


def test_ddof_above_the_count():
    got = float(jnp.var(SAMPLE, ddof=4))
    assert math.isnan(got) or got == math.inf, f"the variance is {got}, but should be undefined"


def test_ddof_below_the_count():
    np.testing.assert_allclose(jnp.var(SAMPLE, ddof=1), np.var(SAMPLE, ddof=1), rtol=1e-6)


if __name__ == "__main__":
    test_ddof_above_the_count()
