# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37422"
# tags = ["spurious-error", "attention"]
# apis = ["jax.nn.dot_product_attention"]
# marks = ["with 64-bit mode", "uses debug_infs or jax_debug_infs"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/37457"
# reported = ["jax==0.10.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_float64]
# role = "bug"
# requires = "jax>=0.4.31"
#
# [[tool.jaxbugs.scenarios.test_float64.known_failures]]
# when = "jax<0.10.1"
# raises = "FloatingPointError"
# match = '\(inf\) encountered in .*convert_element_type'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# requires = "jax>=0.4.31"
# ///
"""Masked attention in float64 trips `debug_infs`, although its inputs and result are finite.

The score given to masked positions was near the least float64, and overflowed when the softmax was
taken in float32. The check should stay silent.
"""

import jax
import numpy as np

jax.config.update("jax_enable_x64", True)


def check_running_mean(dtype):
    value = np.array([1, 3, 5], dtype).reshape(1, 3, 1, 1)
    zeros = np.zeros_like(value)
    with jax.debug_infs(True):
        got = jax.nn.dot_product_attention(zeros, zeros, value, is_causal=True)
    np.testing.assert_allclose(got.ravel(), [1, 2, 3], rtol=1e-3, err_msg="wrong attention")


def test_float64():
    check_running_mean(np.float64)


def test_float32():
    check_running_mean(np.float32)


if __name__ == "__main__":
    test_float64()
