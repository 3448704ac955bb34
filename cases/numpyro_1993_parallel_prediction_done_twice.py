# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-06T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/1993"
# tags = ["slowdown", "inference"]
# apis = ["numpyro.infer.Predictive", "numpyro.infer.log_likelihood"]
# marks = ["argument parallel == True"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/1993"
# reported = ["jax==0.5.2", "numpyro==0.17.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_parallel]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_parallel.known_failures]]
# when = "numpyro<0.18.0"
# raises = "AssertionError"
# match = 'the model was computed for 8 draws'
#
# [tool.jaxbugs.scenarios.test_one_by_one]
# role = "control"
# ///
"""`Predictive(parallel=True)` computes twice as many draws as it returns.

The draws are padded to whole chunks, and got a whole chunk more when they fitted exactly. The test
counts the draws that reach the model.
"""

import jax
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import Predictive

SAMPLES = {"level": np.float32([1, 2, 3, 4])}


def check_draws(predict):
    seen = []

    def model():
        level = numpyro.sample("level", dist.Normal(0, 1))
        jax.debug.callback(seen.append, level)
        numpyro.deterministic("double", 2 * level)

    assert predict(model)(jax.random.PRNGKey(0))["double"].tolist() == [2, 4, 6, 8]
    jax.effects_barrier()
    assert len(seen) <= 5, f"the model was computed for {len(seen)} draws, not 4"


def test_parallel():
    check_draws(lambda model: Predictive(model, SAMPLES, parallel=True))


def test_one_by_one():
    check_draws(lambda model: Predictive(model, SAMPLES))


if __name__ == "__main__":
    test_parallel()
