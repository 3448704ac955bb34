# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-13T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1789"
# tags = ["silent-wrong", "inference"]
# apis = ["numpyro.infer.Predictive"]
# marks = ["uses deterministic"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1789"
# reported = ["jax==0.4.28", "numpyro==0.14.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_samples_of_every_site]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_samples_of_every_site.known_failures]]
# when = "numpyro>=0.14.0,<0.15.0"
# raises = "AssertionError"
# match = 'the prediction at 10 is 2\.0, not 20'
#
# [tool.jaxbugs.scenarios.test_samples_of_the_random_sites]
# role = "control"
# ///
"""`Predictive` ignores new inputs where the model has a `deterministic` site.

The samples of an MCMC run hold that site's values for the training data, and they are put in place
of the values for the new data. The site should be computed anew.
"""

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import Predictive


def model(x):
    slope = numpyro.sample("slope", dist.Normal(0, 1))
    numpyro.deterministic("mean", slope * x)


def check_prediction(predictive):
    got = predictive(jax.random.PRNGKey(0), 10.0)["mean"][0]
    assert got == 20, f"the prediction at 10 is {got}, not 20"


def test_samples_of_every_site():
    fitted_at_one = {"slope": np.float32([2]), "mean": np.float32([2])}
    check_prediction(Predictive(model, fitted_at_one))


def test_samples_of_the_random_sites():
    check_prediction(Predictive(model, {"slope": np.float32([2])}))


if __name__ == "__main__":
    test_samples_of_every_site()
