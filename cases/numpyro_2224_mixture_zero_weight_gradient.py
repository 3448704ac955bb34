# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/pull/2224"
# tags = ["silent-wrong", "gradient"]
# apis = ["numpyro.distributions.MixtureSameFamily", "numpyro.distributions.Mixture"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/2224"
# reported = ["jax==0.11.0", "numpyro==0.21.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_zero_weight]
# role = "bug"
# known_failures = [
#   { when = "numpyro<0.22.0", raises = "AssertionError", match = 'the slope is nan, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_small_weight]
# role = "control"
# ///
"""A mixture's log density has a NaN gradient when one of its weights is exactly zero.

The logarithm of that weight has an infinite slope, which spoils the gradient of whatever the
weights were computed from. A component that is switched off should add nothing to it.
"""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro.distributions as dist
from scipy import stats

MEANS = np.float32([-2, 1, 3])


def check_slope(gate):
    def log_density(t):
        weights = jnp.array([gate * t, t - gate * t, 1 - t])
        mixture = dist.MixtureSameFamily(dist.Categorical(weights), dist.Normal(MEANS, 1.0))
        return mixture.log_prob(1.5)

    p = stats.norm.pdf(1.5, MEANS)
    expected = (p @ [gate, 1 - gate, -1]) / (p @ [gate / 2, (1 - gate) / 2, 1 / 2])
    got = float(jax.jit(jax.grad(log_density))(0.5))
    assert abs(got - expected) < 1e-3, f"the slope is {got}, not {expected:.3f}"


def test_zero_weight():
    check_slope(0.0)


def test_small_weight():
    check_slope(0.01)


if __name__ == "__main__":
    test_zero_weight()
