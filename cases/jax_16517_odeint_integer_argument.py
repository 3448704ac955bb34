# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16517"
# tags = ["float0", "gradient"]
# apis = ["jax.experimental.ode.odeint"]
# marks = ["under grad", "dtype int32 or int64"]
# trigger = "unusual"
# upstream = "open"
# same_as = "jax_13369_odeint_float0"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_integer_argument]
# role = "bug"
# known_failures = [
#   { raises = "ValueError", match = 'float0.*not a valid dtype', via = 'experimental/ode' },
# ]
#
# [tool.jaxbugs.scenarios.test_float_argument]
# role = "control"
# ///
"""`odeint` cannot be differentiated when one of its extra arguments is an integer.

The backward pass tries to flatten the integer's float0 cotangent, though only a float argument is
differentiated. For y' = k n y and y(0) = 1, the derivative of y(1) by k is n exp(k n).
JEP 18137 lists this module as outside JAX's scope.
"""

import jax
import numpy as np
from jax.experimental.ode import odeint


def check_gradient(n):
    def final_state(k):
        times = np.float32([0, 1])
        return odeint(lambda y, t, k, n: k * n * y, 1.0, times, k, n, rtol=1e-5, atol=1e-5)[-1]

    got = jax.jit(jax.grad(final_state))(0.25)
    np.testing.assert_allclose(got, 2 * np.exp(0.5), rtol=1e-3, err_msg="wrong odeint gradient")


def test_integer_argument():
    check_gradient(np.int32(2))


def test_float_argument():
    check_gradient(np.float32(2))


if __name__ == "__main__":
    test_integer_argument()
