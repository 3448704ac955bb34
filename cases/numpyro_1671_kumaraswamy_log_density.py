# /// script
# dependencies = ["jax[cpu]", "numpy", "numpyro", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-04T22:40:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/issues/1671"
# tags = ["internal-exception"]
# apis = ["numpyro.distributions.Kumaraswamy"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/commit/f5bd186adda3"
# reported = ["jax==0.4.20", "numpyro==0.13.2"]
#
# [tool.jaxbugs.scenarios.test_latent_site]
# role = "bug"
# known_failures = [
#   { when = "numpyro<0.14.0", raises = "TypeError", match = 'log_prob\(\) takes 2 positional' },
# ]
#
# [tool.jaxbugs.scenarios.test_observed_site]
# role = "control"
# ///
"""`log_density` raises TypeError for a latent Kumaraswamy site.

Sampling records intermediate values, which are passed on to a `log_prob` that does not accept them.
The result should be log(a b u**(a-1) (1 - u**a)**(b-1)) at the drawn u.
"""

import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer.util import log_density


def check_log_density(observation):
    a, b = 2.0, 3.0

    def model():
        numpyro.sample("u", dist.Kumaraswamy(a, b), obs=observation)

    got, trace = log_density(numpyro.handlers.seed(model, 0), (), {}, {})
    u = float(trace["u"]["value"])
    expected = np.log(a * b * u ** (a - 1) * (1 - u**a) ** (b - 1))
    np.testing.assert_allclose(got, expected, atol=1e-3, err_msg="wrong Kumaraswamy log density")


def test_latent_site():
    check_log_density(observation=None)


def test_observed_site():
    check_log_density(observation=0.25)


if __name__ == "__main__":
    test_latent_site()
