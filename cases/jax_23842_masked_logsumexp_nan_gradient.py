# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.nn.logsumexp", "jax.scipy.special.logsumexp"]
# marks = ["under grad", "argument where"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f0392a1535d0"
# issue = "https://github.com/jax-ml/jax/issues/23842"
# reported = ["jax==0.4.33"]
#
# [tool.jaxbugs.scenarios.test_large_masked_term]
# role = "bug"
# requires = "jax>=0.4.27"
#
# [[tool.jaxbugs.scenarios.test_large_masked_term.known_failures]]
# when = "jax<0.5.0"
# raises = "AssertionError"
# match = 'the gradient of the masked sum is \[.*, nan\]'
#
# [tool.jaxbugs.scenarios.test_small_masked_term]
# role = "control"
# requires = "jax>=0.4.27"
#
# [tool.jaxbugs.scenarios.test_mask_before_exp]
# role = "workaround"
# ///
"""`logsumexp` with `where` has a NaN gradient when a term that is masked out is large.

The masked term still goes through exp and overflows. It should have no effect: with two equal terms
left, the gradient is 1/2, 1/2 and 0.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp

KEPT = np.array([True, True, False])


def check_gradient(total, masked_term):
    got = jax.jit(jax.grad(total))(np.float32([3, 3, masked_term])).tolist()
    assert np.allclose(got, [0.5, 0.5, 0]), f"the gradient of the masked sum is {got}"


def test_large_masked_term():
    check_gradient(lambda terms: logsumexp(terms, where=KEPT), 500)


def test_small_masked_term():
    check_gradient(lambda terms: logsumexp(terms, where=KEPT), 5)


def test_mask_before_exp():
    check_gradient(lambda terms: logsumexp(jnp.where(KEPT, terms, -jnp.inf)), 500)


if __name__ == "__main__":
    test_large_masked_term()
