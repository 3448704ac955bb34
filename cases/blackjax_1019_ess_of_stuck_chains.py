# /// script
# dependencies = ["jax", "blackjax", "numpy", "typing_extensions"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/blackjax-devs/blackjax/issues/1019"
# tags = ["silent-wrong"]
# apis = ["blackjax.diagnostics.effective_sample_size", "blackjax.ess"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/blackjax-devs/blackjax/pull/1020"
# reported = ["jax==0.11.0", "blackjax==1.6.2"]  # inferred from a date
# # fastprogress 1.1.3, which blackjax imports in this era, needs IPython but does not declare it.
# pins = [{ when = "jax>=0.8 and jax<0.9.2", require = ["fastprogress<1.1"] }]
#
# [tool.jaxbugs.scenarios.test_stuck_chains]
# role = "bug"
# known_failures = [
#   { when = "blackjax<1.7.0", raises = "AssertionError", match = 'stuck chains have an ESS' },
# ]
#
# [tool.jaxbugs.scenarios.test_independent_draws]
# role = "control"
# ///
"""`effective_sample_size` rates stuck chains above independent draws.

Two chains of 500 identical values get an effective size of 3000. They carry no information, so the
answer should be 0 or NaN, and certainly no more than the 1000 draws.
"""

import jax
import numpy as np
from blackjax.diagnostics import effective_sample_size


def test_stuck_chains():
    got = float(jax.jit(effective_sample_size)(np.zeros((2, 500), np.float32)))
    assert np.isnan(got) or got <= 1000, f"stuck chains have an ESS of {got} from 1000 draws"


def test_independent_draws():
    draws = np.random.default_rng(0).normal(size=(2, 500)).astype(np.float32)
    got = float(jax.jit(effective_sample_size)(draws))
    assert 700 < got < 1300, f"1000 independent draws have an ESS of {got}"


if __name__ == "__main__":
    test_stuck_chains()
