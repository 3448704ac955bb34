# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38620"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.chi2.logpdf"]
# marks = ["argument df or 2 == 2"]
# trigger = "extreme"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_at_zero]
# role = "bug"
# known_failures = [
#   { when = "jax<0.12.0", raises = "AssertionError", match = 'logpdf at 0\.0 is nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_inside_the_support]
# role = "control"
# ///
"""`chi2.logpdf` is NaN at zero for two degrees of freedom.

It multiplies zero by log(0). With scale s the log density is -log(2 s) - x / (2 s), which is finite
at zero.
"""

import math

import jax
from jax.scipy.stats import chi2


def check_logpdf(x):
    got = float(jax.jit(chi2.logpdf)(x, 2.0, scale=4.0))
    expected = -math.log(8) - x / 8
    assert math.isclose(got, expected, rel_tol=1e-4), f"chi2.logpdf at {x} is {got}, not {expected}"


def test_at_zero():
    check_logpdf(0.0)


def test_inside_the_support():
    check_logpdf(1.0)


if __name__ == "__main__":
    test_at_zero()
