# /// script
# dependencies = ["jax", "blackjax", "numpy", "typing_extensions"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/blackjax-devs/blackjax/issues/914"
# tags = ["silent-wrong"]
# apis = ["blackjax.adaptive_tempered_smc", "blackjax.smc.ess.ess_solver"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/blackjax-devs/blackjax/pull/915"
# # fastprogress 1.1.3, which blackjax imports in this era, needs IPython but does not declare it.
# pins = [{ when = "jax>=0.8 and jax<0.9.2", require = ["fastprogress<1.1"] }]
# reported = ["jax==0.10.0", "blackjax==1.5"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_skewed]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_skewed.known_failures]]
# when = "blackjax<1.6"
# raises = "AssertionError"
# match = 'the step leaves an effective size of.*, not'
#
# [tool.jaxbugs.scenarios.test_symmetric]
# role = "control"
# ///
"""Adaptive tempered SMC chooses its next temperature from the negated log likelihood.

The step should be the one at which the weights `likelihood ** step` have the target effective
sample size. With skewed log likelihoods, which are the usual kind, the step is far too small.
"""

import jax.numpy as jnp
import numpy as np
from blackjax.smc import ess, solver

QUANTILES = (np.arange(200) + 0.5) / 200


def check_step(log_likelihoods):
    particles = jnp.float32(log_likelihoods)
    step = float(ess.ess_solver(lambda x: x, particles, 0.5, 1.0, solver.dichotomy))
    weights = np.exp(step * log_likelihoods)
    got = weights.sum() ** 2 / (weights**2).sum()
    assert abs(got - 100) < 3, f"the step leaves an effective size of {got:.0f}, not 100"


def test_skewed():
    check_step(-20 * np.log(QUANTILES) ** 2)


def test_symmetric():
    check_step(-20 * QUANTILES)


if __name__ == "__main__":
    test_skewed()
