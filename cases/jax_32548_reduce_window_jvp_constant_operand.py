# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-10-15T23:10:09Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32548"
# tags = ["internal-exception", "gradient"]
# apis = ["jax.lax.reduce_window"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.7.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_operand_constant]
# role = "bug"
# requires = "jax>=0.4.27"
# known_failures = [
#   { raises = "ValueError", match = 'Operands must have the same tree structure as init_values:' },
# ]
#
# [tool.jaxbugs.scenarios.test_both_operands_vary]
# role = "control"
# requires = "jax>=0.4.27"
# ///
"""`jvp` of a `reduce_window` over two arrays fails when one of them is a constant.

The rule takes the symbolic zero tangent for an array, and complains about a tree structure that
the caller never made. The tangent of a window's sum should be the sum of its tangents.
"""

import jax
import numpy as np

VALUES = np.arange(4, dtype=np.float32)


def window_sums(x, y):
    def add_pairs(a, b):
        return a[0] + b[0], a[1] + b[1]

    return jax.lax.reduce_window((x, y), (0.0, 0.0), add_pairs, (2,), (2,), "VALID")[0]


def check_tangent(function):
    _, got = jax.jvp(function, (VALUES,), (VALUES,))
    np.testing.assert_allclose(got, [1, 5], err_msg="wrong tangent")


def test_one_operand_constant():
    check_tangent(lambda x: window_sums(x, VALUES))


def test_both_operands_vary():
    check_tangent(lambda x: window_sums(x, x))


if __name__ == "__main__":
    test_one_operand_constant()
