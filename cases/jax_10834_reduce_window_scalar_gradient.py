# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-10-19T10:37:08Z"
# constraint-dependencies = ["jax==0.11.2"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/10834"
# tags = ["crash", "gradient"]
# apis = ["jax.lax.reduce_window"]
# marks = ["under grad", "uses max or min", "argument 4 or window_dimensions == ()"]
# trigger = "extreme"
# upstream = "unreported"
#
# [tool.jaxbugs.scenarios.test_scalar]
# role = "bug"
# known_failures = [
#   { signal = "SIGABRT", match = 'Check failed: param_instructions_\[param_no\] == nullptr' },
# ]
#
# [tool.jaxbugs.scenarios.test_one_element]
# role = "control"
# ///
"""The gradient of a max `reduce_window` over a scalar aborts the process.

A window with no dimensions holds just the scalar, so the slope should be 1, as it is for a vector
of one element. The report's own example, a sum, works on jax 0.4.18 and 0.12.2. It names an abort
only as what a first attempt at a fix ran into, so this form has no report of its own.
"""

import jax
import numpy as np


def check_slope(shape):
    def pool(x):
        return jax.lax.reduce_window(x, -np.inf, jax.lax.max, shape, shape, "VALID").sum()

    slope = jax.grad(pool)(np.full(shape, 3, np.float32))
    assert slope == 1, f"the slope of the maximum is {slope}"


def test_scalar():
    check_slope(())


def test_one_element():
    check_slope((1,))


if __name__ == "__main__":
    test_scalar()
