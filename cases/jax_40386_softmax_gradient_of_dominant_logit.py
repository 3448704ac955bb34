# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40386"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.nn.softmax", "jax.scipy.special.softmax"]
# marks = ["under grad", "argument 1 >= 17"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_first_logit_dominates]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'wrong slope for the first logit: \[' },
# ]
#
# [tool.jaxbugs.scenarios.test_second_logit_dominates]
# role = "control"
# ///
"""The gradient of `softmax` loses the entry of a dominant logit, and no longer sums to zero.

With two logits, the gradient of the first probability is (p q, -p q). Once p rounds to 1, the
first entry cancels to zero while the second is kept. The report has float64 and a gap of 37.
In absolute terms the error is 2e-9, so whether it is a bug is open to dispute.
"""

import math

import jax
import numpy as np


def check_gradient(gap):
    got = np.asarray(jax.grad(lambda z: jax.nn.softmax(z)[0])(np.array([gap, 0], np.float32)))
    want = 1 / (2 + 2 * math.cosh(gap))
    assert math.isclose(got[0], want, rel_tol=1e-3), f"wrong slope for the first logit: {got}"
    assert math.isclose(got[1], -want, rel_tol=1e-3), f"wrong slope for the second logit: {got}"


def test_first_logit_dominates():
    check_gradient(20.0)


def test_second_logit_dominates():
    check_gradient(-20.0)


if __name__ == "__main__":
    test_first_logit_dominates()
