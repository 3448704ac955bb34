# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-04T22:40:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/18683"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.gamma"]
# marks = ["number < 0"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/01fde43fceb5"
# reported = ["jax==0.4.20"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_where_it_is_negative]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_where_it_is_negative.known_failures]]
# when = "jax<0.4.21"
# raises = "AssertionError"
# match = 'is 3\.545, not -3\.545'
#
# [tool.jaxbugs.scenarios.test_where_it_is_positive]
# role = "control"
# ///
"""`gamma` is positive for every negative argument.

It was the exponential of `gammaln`, which is the logarithm of the absolute value. Between -1 and 0,
and in every second interval below, it should be negative.
"""

import math

from jax.scipy.special import gamma


def check_gamma(x):
    got, want = float(gamma(x)), math.gamma(x)
    assert abs(got - want) < 1e-4, f"gamma({x}) is {got:.3f}, not {want:.3f}"


def test_where_it_is_negative():
    check_gamma(-0.5)


def test_where_it_is_positive():
    check_gamma(-1.5)


if __name__ == "__main__":
    test_where_it_is_negative()
