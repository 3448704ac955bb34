# /// script
# dependencies = ["jax", "numpy", "numpyro", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/pyro-ppl/numpyro/issues/2193"
# tags = ["silent-wrong"]
# apis = ["numpyro.distributions.NegativeBinomialProbs"]
# marks = ["argument probs or 2 == 0"]
# trigger = "extreme"
# upstream = "fixed"
# fix = "https://github.com/pyro-ppl/numpyro/pull/2256"
# reported = ["jax==0.10.0", "numpyro==0.21.0"]
#
# [tool.jaxbugs.scenarios.test_zero_probs]
# role = "bug"
# known_failures = [
#   { when = "numpyro<0.22.0", raises = "AssertionError", match = 'log probabilities are \[ *nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_even_odds]
# role = "control"
# ///
"""`NegativeBinomialProbs` with `probs=0` has NaN log probabilities.

All the mass is at zero, so the counts 0 and 2 should have log probabilities 0 and -inf.
"""

import jax
import numpy as np
import numpyro.distributions as dist


def check_log_prob(probs, expected):
    log_prob = jax.jit(lambda p, counts: dist.NegativeBinomialProbs(3.0, p).log_prob(counts))
    got = log_prob(np.float32(probs), np.int32([0, 2]))
    assert np.allclose(got, expected, atol=1e-4), f"log probabilities are {got}, not {expected}"


def test_zero_probs():
    check_log_prob(0.0, [0, -np.inf])


def test_even_odds():
    # P(k) = C(k + 2, k) / 2**(k + 3)
    check_log_prob(0.5, np.log([1 / 8, 6 / 32]))


if __name__ == "__main__":
    test_zero_probs()
