# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/22398"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.scipy.special.logsumexp", "jax.nn.logsumexp"]
# marks = ["under grad", "argument b or 3"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.10.0"]
#
# [tool.jaxbugs.scenarios.test_zero_weight]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'derivative by the weights\s+Mismatched elements: 1 / 3' },
# ]
#
# [tool.jaxbugs.scenarios.test_positive_weights]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_written_by_hand]
# role = "workaround"
# ///
"""The derivative of `logsumexp` by a weight that is exactly zero comes out as zero.

Every entry should be exp(a_i) / sum(w exp(a)), whatever w_i is.
The case has its number and its versions from jax#37633, which was closed as a duplicate.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp

EXPONENTS = np.float32([0.5, 1.0, -1.0])


def check_jacobian(function, weights):
    got = jax.jit(jax.jacfwd(function))(np.float32(weights))
    expected = np.exp(EXPONENTS) / np.dot(weights, np.exp(EXPONENTS))
    np.testing.assert_allclose(got, expected, rtol=1e-5, err_msg="wrong derivative by the weights")


def test_zero_weight():
    check_jacobian(lambda w: logsumexp(EXPONENTS, b=w), [1, 0, 3])


def test_positive_weights():
    check_jacobian(lambda w: logsumexp(EXPONENTS, b=w), [1, 2, 3])


def test_written_by_hand():
    check_jacobian(lambda w: jnp.log(jnp.sum(w * jnp.exp(EXPONENTS))), [1, 0, 3])


if __name__ == "__main__":
    test_zero_weight()
