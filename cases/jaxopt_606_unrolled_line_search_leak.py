# /// script
# dependencies = ["jax", "jaxopt", "numpy", "typing_extensions"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/jaxopt/issues/606"
# tags = ["tracer-leak"]
# apis = ["jaxopt.GradientDescent"]
# marks = ["argument unroll == True", "with the leak checker"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.4.31", "jaxopt==0.8.3"]
#
# [tool.jaxbugs.scenarios.test_unrolled]
# role = "bug"
# known_failures = [
#   { raises = "Exception", match = 'Leaked trace', via = 'proximal_gradient.py:_iter' },
# ]
#
# [tool.jaxbugs.scenarios.test_not_unrolled]
# role = "control"
# ///
"""An unrolled jaxopt solver leaks a tracer from its line search.

With `unroll=True`, functions that close over tracers become static arguments of a jitted loop, and
its cache keeps them alive. Under `jax.checking_leaks()` gradient descent should simply find the
minimum of a quadratic. The report names no trigger: this one is inferred from jaxopt's source.
"""

import jax
import jaxopt
import numpy as np

MINIMUM = np.float32([1, -2])


def check_descent(unroll):
    # With unit curvature the first step lands on the minimum.
    def loss(x):
        return 0.5 * ((x - MINIMUM) ** 2).sum()

    solver = jaxopt.GradientDescent(loss, maxiter=3, maxls=3, unroll=unroll)
    with jax.checking_leaks():
        got = solver.run(np.zeros(2, np.float32)).params
    np.testing.assert_allclose(got, MINIMUM, atol=1e-3, err_msg="descent missed the minimum")


def test_unrolled():
    check_descent(unroll=True)


def test_not_unrolled():
    check_descent(unroll=False)


if __name__ == "__main__":
    test_unrolled()
