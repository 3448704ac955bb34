# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-06T23:17:32Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/19490"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.nn.softmax", "jax.nn.log_softmax"]
# marks = ["under grad", "argument where"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a282d586b6fa"
# reported = ["jax==0.4.23"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_large_masked_logit]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.24", raises = "AssertionError", match = 'the gradient is \[.*nan.*\], not' },
# ]
#
# [tool.jaxbugs.scenarios.test_small_masked_logit]
# role = "control"
# ///
"""`softmax` with `where` has a NaN gradient when a logit that is masked out is large.

The masked logit still goes through exp and overflows. It should have no effect: with two equal
logits left, the gradient of the first probability is 1/4, -1/4 and 0.
"""

import inspect

import jax
import numpy as np


def check_gradient(masked_logit):
    # `where` once needed `initial`, which was then deprecated and removed.
    initial = inspect.signature(jax.nn.softmax).parameters.get("initial")
    options = {"initial": -np.inf} if initial and initial.default is None else {}

    def first_probability(logits):
        return jax.nn.softmax(logits, where=np.array([True, True, False]), **options)[0]

    got = jax.jit(jax.grad(first_probability))(np.float32([1, 1, masked_logit])).tolist()
    expected = [0.25, -0.25, 0]
    assert np.allclose(got, expected, atol=1e-6), f"the gradient is {got}, not {expected}"


def test_large_masked_logit():
    check_gradient(200)


def test_small_masked_logit():
    check_gradient(2)


if __name__ == "__main__":
    test_large_masked_logit()
