# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/494f9c129539"
# tags = ["silent-wrong", "attention"]
# apis = ["jax.nn.dot_product_attention"]
# marks = ["argument query_seq_lengths"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/494f9c129539"
#
# [tool.jaxbugs.scenarios.test_query_lengths_alone]
# role = "bug"
# requires = "jax>=0.4.34"
#
# [[tool.jaxbugs.scenarios.test_query_lengths_alone.known_failures]]
# when = "jax<0.7.2"
# raises = "AssertionError"
# match = 'padded queries have an output'
#
# [tool.jaxbugs.scenarios.test_both_lengths]
# role = "control"
# requires = "jax>=0.4.34"
# ///
"""Given only `query_seq_lengths`, `dot_product_attention` does not zero the padded positions.

They get the mean of all the values. They should be zero, as they are when the keys' full length is
passed too.
"""

import jax
import numpy as np


def check_padding(key_lengths):
    value = np.float32([1, 2, 3, 6]).reshape(1, 4, 1, 1)
    zeros = np.zeros_like(value)
    got = jax.nn.dot_product_attention(
        zeros, zeros, value, query_seq_lengths=np.int32([2]), key_value_seq_lengths=key_lengths
    )
    np.testing.assert_allclose(
        got.ravel(), [3, 3, 0, 0], rtol=1e-3, err_msg="padded queries have an output"
    )


def test_query_lengths_alone():
    check_padding(None)


def test_both_lengths():
    check_padding(np.int32([4]))


if __name__ == "__main__":
    test_query_lengths_alone()
