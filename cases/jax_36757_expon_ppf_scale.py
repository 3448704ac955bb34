# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-04-16T12:32:11Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/36757"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.expon.ppf"]
# marks = ["argument scale or loc or 2"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/10b238613ec0"
# reported = ["jax==0.9.2"]
#
# [tool.jaxbugs.scenarios.test_scale_of_four]
# role = "bug"
# requires = "jax>=0.5.1"
# known_failures = [
#   { when = "jax<0.10.1", raises = "AssertionError", match = 'the median is 0\.134, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_unit_scale]
# role = "control"
# requires = "jax>=0.5.1"
# ///
"""`expon.ppf` gives wrong quantiles unless `loc` is 0 and `scale` is 1.

It shifts and scales the probability instead of the result. The quantile q of an exponential
distribution is loc - scale * log(1 - q).
"""

import math

from jax.scipy.stats import expon


def check_median(scale):
    got = float(expon.ppf(0.5, scale=scale))
    want = scale * math.log(2)
    assert math.isclose(got, want, rel_tol=1e-4), f"the median is {got:.3f}, not {want:.3f}"


def test_scale_of_four():
    check_median(4.0)


def test_unit_scale():
    check_median(1.0)


if __name__ == "__main__":
    test_scale_of_four()
