# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/20891"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.poisson.pmf", "jax.scipy.stats.poisson.logpmf"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/95ed0538fd74"
# reported = ["jax==0.4.26"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_fraction]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_fraction.known_failures]]
# when = "jax<0.4.27"
# raises = "AssertionError"
# match = 'the probability of 1\.5 is 0\.288'
#
# [tool.jaxbugs.scenarios.test_whole_number]
# role = "control"
# ///
"""`poisson.pmf` gives a count of 1.5 a positive probability.

The distribution has only whole numbers, so the probability should be zero, as in SciPy.
"""

import math

from jax.scipy.stats import poisson


def check_probability(count, want):
    got = float(poisson.pmf(count, 2.0))
    assert abs(got - want) < 1e-5, f"the probability of {count} is {got:.3f}, not {want:.3f}"


def test_fraction():
    check_probability(1.5, 0)


def test_whole_number():
    check_probability(1.0, 2 * math.exp(-2))


if __name__ == "__main__":
    test_fraction()
