# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37752"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.floor_divide", "jax.numpy.divmod"]
# marks = ["argument 2 == 0"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/e90fa10f79ba"
# reported = ["jax==0.10.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_by_zero]
# role = "bug"
# known_failures = [
#   { when = "jax<0.10.2", raises = "AssertionError", match = 'the quotients are \[nan, nan\]' },
# ]
#
# [tool.jaxbugs.scenarios.test_by_two]
# role = "control"
# ///
"""Floor division of a nonzero float by zero gives NaN.

The quotient is computed from the remainder, which is NaN. It should be an infinity with the sign of
the numerator, as in NumPy and in true division.
"""

import jax.numpy as jnp
import numpy as np


def check_quotients(divisor):
    x, divisor = np.float32([-5, 7]), np.float32(divisor)
    with np.errstate(divide="ignore"):
        want = np.floor(x / divisor).tolist()
    got = jnp.floor_divide(x, divisor).tolist()
    assert got == want, f"the quotients are {got}"


def test_by_zero():
    check_quotients(0)


def test_by_two():
    check_quotients(2)


if __name__ == "__main__":
    test_by_zero()
