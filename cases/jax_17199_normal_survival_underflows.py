# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/17199"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.norm.sf"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/cf11f8da8aef"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_upper_tail]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_upper_tail.known_failures]]
# when = "jax<0.4.15"
# raises = "AssertionError"
# match = 'the p-value is 0\.0,'
#
# [tool.jaxbugs.scenarios.test_lower_tail]
# role = "control"
# ///
"""`norm.sf` is zero from about 5.5 standard deviations on.

It was one minus the distribution function, which rounds to one. A small p-value should be as exact
as the distribution function is in the other tail.
"""

import math

from jax.scipy.stats import norm


def check_six_sigma(got):
    want = math.erfc(6 / math.sqrt(2)) / 2
    assert abs(float(got) / want - 1) < 1e-3, f"the p-value is {got}, not {want:.3g}"


def test_upper_tail():
    check_six_sigma(norm.sf(6.0))


def test_lower_tail():
    check_six_sigma(norm.cdf(-6.0))


if __name__ == "__main__":
    test_upper_tail()
