# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/2311"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.linalg.svd"]
# marks = ["under grad"]
# trigger = "unusual"
# upstream = "known limit"
#
# [tool.jaxbugs.scenarios.test_equal_small_values]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the gradient of the leading part is not finite' },
# ]
#
# [tool.jaxbugs.scenarios.test_distinct_values]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_custom_rule_for_leading_part]
# role = "workaround"
# ///
"""The gradient through `svd` is NaN when two singular values are equal, even if they are unused.

The rule divides by the differences of all pairs, and a zero cotangent does not cancel the
infinity. The best rank-one approximation is smooth while the largest value stands alone. At a
diagonal matrix, the gradient of its first entry should be 1 for that entry and 0 elsewhere.
Maintainers treat derivatives at repeated values as a known limit (jax#669).
"""

import jax
import jax.numpy as jnp
import numpy as np


def corner_of_rank_one(matrix):
    u, s, vt = jnp.linalg.svd(matrix, full_matrices=False)
    return u[0, 0] * s[0] * vt[0, 0]


def check_gradient(*diagonal):
    got = jax.jit(jax.grad(corner_of_rank_one))(np.diag(np.float32(diagonal)))
    assert np.isfinite(got).all(), "the gradient of the leading part is not finite"
    np.testing.assert_allclose(got, np.diag([1, 0, 0]), atol=1e-5, err_msg="wrong gradient")


def test_equal_small_values():
    check_gradient(3, 1, 1)


def test_distinct_values():
    check_gradient(3, 2, 1)


def test_custom_rule_for_leading_part():
    corner = jax.custom_jvp(corner_of_rank_one)

    @corner.defjvp
    def rule(primals, tangents):
        u, s, vt = jnp.linalg.svd(primals[0], full_matrices=False)
        change = u.T @ tangents[0] @ vt.T
        down, across = change[1:, 0], change[0, 1:]
        # For a square matrix, only the gaps to the largest singular value matter.
        scale = s[0] / (s[0] ** 2 - s[1:] ** 2)
        left = u[0, 1:] @ (scale * (s[0] * down + s[1:] * across))
        right = vt[1:, 0] @ (scale * (s[0] * across + s[1:] * down))
        slope = u[0, 0] * change[0, 0] * vt[0, 0] + left * vt[0, 0] + u[0, 0] * right
        return u[0, 0] * s[0] * vt[0, 0], slope

    got = jax.jit(jax.grad(corner))(np.diag(np.float32([3, 1, 1])))
    np.testing.assert_allclose(got, np.diag([1, 0, 0]), atol=1e-5, err_msg="wrong gradient")


if __name__ == "__main__":
    test_equal_small_values()
