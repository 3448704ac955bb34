# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-12-05T23:22:36Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24875"
# tags = ["convention"]
# apis = ["jax.scipy.special.gamma", "jax.scipy.special.gammasgn"]
# marks = ["argument 1 < 0"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/c5e8ae80f994"
# reported = ["jax==0.4.35"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_at_a_pole]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.36", raises = "AssertionError", match = 'gamma at the pole is inf' },
# ]
#
# [tool.jaxbugs.scenarios.test_between_poles]
# role = "control"
# ///
"""`gamma` at a negative integer is an infinity, although the pole has no sign.

The function tends to opposite infinities from the two sides, so the value should be NaN, as it is
in C's `tgamma` and in SciPy from 1.15 on. That is a convention, and JAX changed to follow SciPy.
"""

import math

from jax.scipy.special import gamma


def test_at_a_pole():
    got = float(gamma(-3.0))
    assert math.isnan(got), f"gamma at the pole is {got}"


def test_between_poles():
    assert math.isclose(float(gamma(-3.5)), math.gamma(-3.5), rel_tol=1e-4)


if __name__ == "__main__":
    test_at_a_pole()
