# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-08-01T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1622"
# tags = ["silent-wrong", "inference"]
# apis = [
#   "numpyro.infer.autoguide.AutoMultivariateNormal",
#   "numpyro.infer.autoguide.AutoLaplaceApproximation",
# ]
# marks = ["uses quantiles"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1622"
# reported = ["jax==0.4.13", "numpyro==0.12.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_correlated]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_correlated.known_failures]]
# when = "numpyro<0.13.0"
# raises = "AssertionError"
# match = 'the standard deviations are \[1\. +0\.6\]'
#
# [tool.jaxbugs.scenarios.test_independent]
# role = "control"
# ///
"""`AutoMultivariateNormal.quantiles` gives intervals that are too narrow for correlated variables.

It takes the diagonal of the Cholesky factor for the standard deviations, which are the lengths of
its rows. Here both are 1, so the quantile at 84.13% should be 1 for both variables.
"""

import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer.autoguide import AutoMultivariateNormal


def model():
    numpyro.sample("x", dist.Normal(np.zeros(2), 1).to_event(1))


def check_quantile(factor):
    guide = AutoMultivariateNormal(model)
    numpyro.handlers.seed(guide, 0)()
    params = {"auto_loc": np.zeros(2), "auto_scale_tril": np.array(factor)}
    got = np.round(np.asarray(guide.quantiles(params, [0.8413])["x"][0]), 2)
    assert np.allclose(got, 1), f"the standard deviations are {got}, not [1. 1.]"


def test_correlated():
    check_quantile([[1, 0], [0.8, 0.6]])


def test_independent():
    check_quantile([[1, 0], [0.0, 1.0]])


if __name__ == "__main__":
    test_correlated()
