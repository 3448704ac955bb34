# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
#
# [tool.uv]
# exclude-newer = "2026-12-27T00:00:00Z"
# constraint-dependencies = ["jax==0.12.2"]
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/issues/1492"
# tags = ["silent-wrong"]
# apis = ["numpyro.distributions.TruncatedNormal", "numpyro.distributions.TruncatedDistribution"]
# marks = ["argument low >= 5"]
# trigger = "extreme"
# upstream = "unreported"
#
# [tool.jaxbugs.scenarios.test_one_bound]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the log density is inf, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_two_bounds_in_upper_tail]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the log density is inf, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_two_bounds_in_lower_tail]
# role = "control"
# ///
"""`TruncatedNormal` has a log density of +inf when it is cut off far out in a tail.

The mass between the bounds rounds to 0 before its logarithm is taken. The density should be finite.
The report, from numpyro 0.10.1, has two bounds in the lower tail, and only that form was fixed
(numpyro#1581). No report of the other forms is known.
"""

import numpy as np
import numpyro.distributions as dist
from scipy import stats


def check_log_density(x, **bounds):
    got = float(dist.TruncatedNormal(0.0, 1.0, **bounds).log_prob(x))
    expected = stats.truncnorm.logpdf(x, bounds["low"], bounds.get("high", np.inf))
    assert abs(got - expected) < 1e-2, f"the log density is {got}, not {expected:.3f}"


def test_one_bound():
    check_log_density(15.5, low=15.0)


def test_two_bounds_in_upper_tail():
    check_log_density(15.5, low=15.0, high=30.0)


def test_two_bounds_in_lower_tail():
    check_log_density(-15.5, low=-30.0, high=-15.0)


if __name__ == "__main__":
    test_one_bound()
