# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-18T14:47:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21896"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.numpy.linalg.eigvalsh"]
# marks = ["under hessian"]
# trigger = "unusual"
# upstream = "known limit"
# reported = ["jax==0.4.29"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_repeated_eigenvalue]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the Hessian of the log determinant is not finite' },
# ]
#
# [tool.jaxbugs.scenarios.test_distinct_eigenvalues]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_closed_form_in_64_bit_mode]
# role = "workaround"
# ///
"""The Hessian of a symmetric function of `eigvalsh` is NaN where two eigenvalues are equal.

The second derivative goes through that of the eigenvectors, which divides by the gap. But the sum
of the logarithms of the eigenvalues is log det, which is smooth: along the diagonal d, its Hessian
should be diag(-1 / d ** 2).
Maintainers treat derivatives at repeated values as a known limit (jax#669).
"""

import jax
import jax.numpy as jnp
import numpy as np


def log_determinant(diagonal):
    return jnp.log(jnp.linalg.eigvalsh(jnp.diag(diagonal))).sum()


def check_hessian(*diagonal):
    diagonal = np.float32(diagonal)
    got = jax.jit(jax.hessian(log_determinant))(diagonal)
    assert np.isfinite(got).all(), "the Hessian of the log determinant is not finite"
    np.testing.assert_allclose(got, np.diag(-1 / diagonal**2), atol=1e-5, err_msg="wrong Hessian")


def test_repeated_eigenvalue():
    check_hessian(2, 2)


def test_distinct_eigenvalues():
    check_hessian(2, 4)


def test_closed_form_in_64_bit_mode():
    def by_formula(diagonal):
        matrix = jnp.diag(diagonal)
        middle = jnp.trace(matrix) / 2
        # The offset keeps the root smooth. float32 would round away the gap that it opens.
        radius = jnp.sqrt((matrix[0, 0] - middle) ** 2 + matrix[0, 1] ** 2 + 1e-12)
        return jnp.log(middle - radius) + jnp.log(middle + radius)

    before = jax.config.jax_enable_x64
    jax.config.update("jax_enable_x64", True)
    try:
        got = np.asarray(jax.jit(jax.hessian(by_formula))(np.float64([2, 2])))
    finally:
        jax.config.update("jax_enable_x64", before)
    np.testing.assert_allclose(got, -np.eye(2) / 4, atol=1e-5, err_msg="wrong Hessian")


if __name__ == "__main__":
    test_repeated_eigenvalue()
