# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/22744"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.stats.betabinom.logpmf", "jax.scipy.stats.betabinom.pmf"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3a0e4376cded"
# reported = ["jax==0.4.31"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_no_trial]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_no_trial.known_failures]]
# when = "jax<0.4.32"
# raises = "AssertionError"
# match = 'the log probability is nan'
#
# [tool.jaxbugs.scenarios.test_one_trial]
# role = "control"
# ///
"""The beta-binomial probability of no success in no trial is NaN.

That outcome is certain, so a group with no observations should add zero to a log likelihood.
"""

import math

from jax.scipy.stats import betabinom


def check_no_success(trials):
    got = float(betabinom.logpmf(0, trials, 3.0, 2.0))
    want = sum(math.log((2 + i) / (5 + i)) for i in range(trials))
    assert abs(got - want) < 1e-4, f"the log probability is {got}, not {want}"


def test_no_trial():
    check_no_success(0)


def test_one_trial():
    check_no_success(1)


if __name__ == "__main__":
    test_no_trial()
