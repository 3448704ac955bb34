# /// script
# dependencies = ["jax"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40652"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.spence"]
# marks = ["argument 1 > 8e37"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_subnormal_reciprocal]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the dilogarithm is nan, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_normal_reciprocal]
# role = "control"
# ///
"""`special.spence` is NaN for the largest finite arguments, from 8.5e37 on in float32.

It works with 1 / x, which is then subnormal and is flushed to zero. So far out, the function
should equal -pi ** 2 / 6 - log(x) ** 2 / 2, about -3890 at 2e38.
JAX's maintainers give edge cases of this kind a low priority (jax#38651).
"""

import math

import jax.numpy as jnp
import jax.scipy.special


def check_spence(x):
    got = float(jax.scipy.special.spence(jnp.float32(x)))
    want = -(math.pi**2) / 6 - math.log(x) ** 2 / 2
    assert math.isclose(got, want, rel_tol=1e-4), f"the dilogarithm is {got}, not {want:.1f}"


def test_subnormal_reciprocal():
    check_spence(2e38)


def test_normal_reciprocal():
    check_spence(2e37)


if __name__ == "__main__":
    test_subnormal_reciprocal()
