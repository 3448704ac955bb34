# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38270"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.beta"]
# marks = ["argument * < 0"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_negative_integer]
# role = "bug"
# requires = "jax>=0.4.14"
# known_failures = [
#   { raises = "AssertionError", match = 'the beta function is nan at' },
# ]
#
# [tool.jaxbugs.scenarios.test_negative_fraction]
# role = "control"
# requires = "jax>=0.4.14"
# ///
"""`special.beta` is NaN at a negative integer, where the poles of two gamma functions cancel.

B(a, 2) is 1 / (a (a + 1)), so B(-3, 2) should be 1 / 6, as it is in SciPy.
JAX's maintainers give edge cases of this kind a low priority (jax#38651).
"""

import jax.scipy.special


def check_beta(a):
    got = float(jax.scipy.special.beta(a, 2.0))
    assert abs(got - 1 / (a * (a + 1))) < 1e-4, f"the beta function is {got} at {a}"


def test_negative_integer():
    check_beta(-3.0)


def test_negative_fraction():
    check_beta(-3.5)


if __name__ == "__main__":
    test_negative_integer()
