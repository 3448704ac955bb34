# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-06-17T23:10:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1335"
# tags = ["silent-wrong", "gradient"]
# apis = ["optax.softmax_cross_entropy_with_integer_labels"]
# marks = ["under grad", "argument where"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/commit/687c4e92871b"
# reported = ["jax==0.6.1", "optax==0.2.5"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_integer_labels]
# role = "bug"
# requires = "optax>=0.2.4"
#
# [[tool.jaxbugs.scenarios.test_integer_labels.known_failures]]
# when = "optax<0.2.6"
# raises = "AssertionError"
# match = 'the padded row has the gradient \[nan, nan\]'
#
# [tool.jaxbugs.scenarios.test_one_hot_labels]
# role = "control"
# requires = "optax>=0.2.4"
# ///
"""Cross entropy with integer labels has a NaN gradient for a row that `where` leaves out.

A padded row does not count in the loss, so its gradient should be zero, as it is with one-hot
labels. The NaN reaches every parameter that the logits depend on.
"""

import jax
import jax.numpy as jnp
import numpy as np
import optax


def check_gradient(loss, labels):
    keep = jnp.array([True, False])

    def total(logits):
        return loss(logits, labels, where=keep[:, None]).sum(where=keep)

    got = np.asarray(jax.jit(jax.grad(total))(jnp.zeros((2, 2))))
    assert np.allclose(got[0], [-0.5, 0.5]), f"the kept row has the gradient {got[0].tolist()}"
    assert (got[1] == 0).all(), f"the padded row has the gradient {got[1].tolist()}"


def test_integer_labels():
    check_gradient(optax.softmax_cross_entropy_with_integer_labels, jnp.array([0, 1]))


def test_one_hot_labels():
    check_gradient(optax.softmax_cross_entropy, jnp.eye(2))


if __name__ == "__main__":
    test_integer_labels()
