# /// script
# dependencies = ["jax"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40383"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.nn.log_sigmoid"]
# marks = ["under hessian", "argument 1 <= -17"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_negative_input]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the curvature is.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_positive_input]
# role = "control"
# ///
"""The second derivative of `log_sigmoid` is zero for a very negative input.

It is -sigmoid(x) sigmoid(-x), an even function, so it should be -2e-9 at both -20 and 20. Only the
positive side is right. The report has float64, where the same happens near -37.
In absolute terms the error is 2e-9, so whether it is a bug is open to dispute.
"""

import math

import jax


def check_curvature(x):
    got = float(jax.grad(jax.grad(jax.nn.log_sigmoid))(x))
    want = -1 / (2 + 2 * math.cosh(x))
    assert math.isclose(got, want, rel_tol=1e-3), f"the curvature is {got:.1e}, not {want:.1e}"


def test_negative_input():
    check_curvature(-20.0)


def test_positive_input():
    check_curvature(20.0)


if __name__ == "__main__":
    test_negative_input()
