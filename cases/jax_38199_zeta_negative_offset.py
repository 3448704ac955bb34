# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38199"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.zeta", "jax.lax.zeta", "jax.scipy.special.polygamma"]
# marks = ["argument q or 2 < -8"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_far_below_zero]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the zeta function is.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_just_below_zero]
# role = "control"
# ///
"""The Hurwitz `zeta(s, q)` is far off for a non-integer `q` below about -8.

XLA sums a fixed number of terms before an expansion that needs a positive argument. zeta(2, -9.5)
should be 9.77, and is -3e12. `polygamma(1, -9.5)` is the same number, and as wrong.
JAX's maintainers give edge cases of this kind a low priority (jax#38651).
"""

import math

import jax.scipy.special


def check_zeta(steps):
    # zeta(2, 1/2) is pi ** 2 / 2, and each step down adds one term of the series.
    want = math.pi**2 / 2 + sum((0.5 - k) ** -2 for k in range(1, steps + 1))
    got = float(jax.scipy.special.zeta(2.0, 0.5 - steps))
    assert abs(got - want) < 1e-2, f"the zeta function is {got:.2f}, not {want:.2f}"


def test_far_below_zero():
    check_zeta(10)


def test_just_below_zero():
    check_zeta(3)


if __name__ == "__main__":
    test_far_below_zero()
