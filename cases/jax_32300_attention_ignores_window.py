# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-18T18:39:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32300"
# tags = ["silent-wrong", "attention"]
# apis = ["jax.nn.dot_product_attention"]
# marks = ["argument local_window_size"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/32357"
# reported = ["jax==0.7.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_window_alone]
# role = "bug"
# requires = "jax>=0.4.34"
#
# [[tool.jaxbugs.scenarios.test_window_alone.known_failures]]
# when = "jax<0.8.2"
# raises = "AssertionError"
# match = 'attention reaches beyond its window'
#
# [tool.jaxbugs.scenarios.test_window_with_a_mask]
# role = "control"
# requires = "jax>=0.4.34"
# ///
"""`dot_product_attention` ignores `local_window_size` unless some other mask is given too.

Every position then attends to the whole sequence. With equal scores and a window of one to each
side, each output should be the mean of a value and its neighbours.
"""

import jax
import numpy as np

VALUES = np.float32([1, 2, 4, 8, 16, 32])


def check_window(mask):
    value = VALUES.reshape(1, 6, 1, 1)
    zeros = np.zeros_like(value)
    got = jax.nn.dot_product_attention(zeros, zeros, value, mask=mask, local_window_size=(1, 1))
    want = [VALUES[max(i - 1, 0) : i + 2].mean() for i in range(6)]
    np.testing.assert_allclose(
        got.ravel(), want, rtol=1e-3, err_msg="attention reaches beyond its window"
    )


def test_window_alone():
    check_window(None)


def test_window_with_a_mask():
    check_window(np.ones((1, 1, 6, 6), bool))


if __name__ == "__main__":
    test_window_alone()
