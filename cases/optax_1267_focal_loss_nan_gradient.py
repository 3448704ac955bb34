# /// script
# dependencies = ["jax", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1267"
# tags = ["silent-wrong", "gradient"]
# apis = ["optax.sigmoid_focal_loss", "optax.losses.sigmoid_focal_loss"]
# marks = ["under grad", "argument gamma < 1"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/1e5d3e021b0f"
# reported = ["jax==0.6.0"]
#
# [tool.jaxbugs.scenarios.test_confident_logit]
# role = "bug"
# requires = "optax>=0.1.8"
# known_failures = [
#   { when = "optax<0.2.6", raises = "AssertionError", match = 'the gradient is nan, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_unsure_logit]
# role = "control"
# requires = "optax>=0.1.8"
#
# [tool.jaxbugs.scenarios.test_integer_gamma]
# role = "workaround"
# requires = "optax>=0.1.8"
# ///
"""sigmoid_focal_loss has a NaN gradient at a confident logit when gamma is 0.0.

The factor (1 - p) ** gamma is differentiated at p = 1, which gives 0 * inf. With gamma = 0 the
focal loss is the binary cross entropy, whose derivative by the logit is sigmoid(logit) - label.
"""

import math

import jax
import jax.numpy as jnp
import optax


def check_gradient(logit, gamma):
    def loss(logits):
        return optax.sigmoid_focal_loss(logits, jnp.ones(1), gamma=gamma).sum()

    got = float(jax.grad(loss)(jnp.array([logit]))[0])
    want = 1 / (1 + math.exp(-logit)) - 1
    assert math.isclose(got, want, abs_tol=1e-5), f"the gradient is {got}, not {want:.3f}"


def test_confident_logit():
    check_gradient(50.0, gamma=0.0)


def test_unsure_logit():
    check_gradient(1.0, gamma=0.0)


def test_integer_gamma():
    check_gradient(50.0, gamma=0)


if __name__ == "__main__":
    test_confident_logit()
