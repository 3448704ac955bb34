# /// script
# dependencies = ["jax[cpu]", "optimistix"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-02-06T23:17:32Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/optimistix/issues/33"
# tags = ["silent-wrong"]
# apis = ["optimistix.BestSoFarMinimiser", "optimistix.BestSoFarLeastSquares"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/optimistix/commit/f41291e9cf62"
# reported = ["jax==0.4.23", "optimistix==0.0.6"]
#
# [tool.jaxbugs.scenarios.test_best_so_far]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_best_so_far.known_failures]]
# when = "optimistix<0.1.0"
# raises = "AssertionError"
# match = 'the minimum was put at.*, not'
#
# [tool.jaxbugs.scenarios.test_bare_solver]
# role = "control"
# ///
"""`BestSoFarMinimiser` returns the starting point of a solve that found the minimum.

The solver hands back each point with the loss of another, so the wrapper keeps the wrong one. The
minimum of (y + 2) ** 2 is at -2.
"""

import jax.numpy as jnp
import optimistix as optx


def check_minimum(wrap):
    solver = wrap(optx.BFGS(rtol=1e-4, atol=1e-4))
    got = float(optx.minimise(lambda y, args: (y + 2) ** 2, solver, jnp.array(1.0)).value)
    assert abs(got + 2) < 1e-2, f"the minimum was put at {got}, not -2"


def test_best_so_far():
    check_minimum(optx.BestSoFarMinimiser)


def test_bare_solver():
    check_minimum(lambda solver: solver)


if __name__ == "__main__":
    test_best_so_far()
