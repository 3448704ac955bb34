# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-09T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/2201"
# tags = ["silent-wrong"]
# apis = ["numpyro.distributions.Uniform"]
# marks = ["uses log_prob"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/2201"
# reported = ["jax==0.10.1", "numpyro==0.21.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_outside]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_outside.known_failures]]
# when = "numpyro<0.22.0"
# raises = "AssertionError"
# match = 'the log density at 3 is -0\.693'
#
# [tool.jaxbugs.scenarios.test_inside]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_validation_asked_for]
# role = "workaround"
# ///
"""`Uniform.log_prob` gives a value outside the range the same density as one inside.

Only validation masked such values, and it was off unless asked for. numpyro 0.20.0 meant to turn it
on (numpyro#2095), but set a flag that no distribution read. The density should be zero there.
"""

import math

import numpyro.distributions as dist


def check_density(uniform, x, want):
    got = float(uniform.log_prob(float(x)))
    assert math.isclose(got, want, abs_tol=1e-5), f"the log density at {x} is {got}, not {want}"


def test_outside():
    check_density(dist.Uniform(0.0, 2.0), 3, -math.inf)


def test_inside():
    check_density(dist.Uniform(0.0, 2.0), 1, -math.log(2))


def test_validation_asked_for():
    check_density(dist.Uniform(0.0, 2.0, validate_args=True), 3, -math.inf)


if __name__ == "__main__":
    test_outside()
