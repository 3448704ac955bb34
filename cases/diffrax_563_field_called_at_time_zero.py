# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/563"
# tags = ["spurious-error", "regression"]
# apis = ["diffrax.diffeqsolve"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/134a40ad351e"
# reported = ["jax==0.4.38", "diffrax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_python_division]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_python_division.known_failures]]
# when = "diffrax>=0.5.1,<0.6.1"
# raises = "ZeroDivisionError"
# match = 'float division by zero'
#
# [[tool.jaxbugs.scenarios.test_python_division.known_failures]]
# when = "diffrax>=0.6.1,<0.7.0"
# raises = "ValueError"
# match = 'not compatible with solver'
#
# [tool.jaxbugs.scenarios.test_jax_division]
# role = "control"
# ///
"""A vector field that divides by t is refused, though the solve starts at t = 1.

Diffrax checks the term by calling it with the Python float 0.0. The solution of y' = y / t from
y(1) = 1 is y = t, which Euler's method follows exactly.
"""

import diffrax
import jax.numpy as jnp
import numpy as np


def check_solution(field):
    solution = diffrax.diffeqsolve(diffrax.ODETerm(field), diffrax.Euler(), 1.0, 2.0, 0.5, 1.0)
    assert np.allclose(solution.ys, 2), f"y(2) is {solution.ys}, not 2"


def test_python_division():
    check_solution(lambda t, y, args: (1 / t) * y)


def test_jax_division():
    check_solution(lambda t, y, args: jnp.reciprocal(t) * y)


if __name__ == "__main__":
    test_python_division()
