# /// script
# dependencies = ["jax", "diffrax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-19T18:23:38Z"
# constraint-dependencies = ["diffrax==0.6.2"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/598"
# tags = ["silent-wrong"]
# apis = [
#   "diffrax.ShARK",
#   "diffrax.SlowRK",
#   "diffrax.SRA1",
#   "diffrax.SEA",
#   "diffrax.GeneralShARK",
#   "diffrax.SPaRK",
# ]
# trigger = "unusual"
# upstream = "fix merged"
# fix = "https://github.com/patrick-kidger/diffrax/pull/746"
# reported = ["jax==0.5.2", "diffrax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_backwards]
# role = "bug"
# requires = "diffrax>=0.6.0"
# known_failures = [
#   { raises = "AssertionError", match = 'the solution ends at.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_forwards]
# role = "control"
# requires = "diffrax>=0.6.0"
# ///
"""The stochastic Runge-Kutta solvers give the drift the wrong sign when solving backwards in time.

With no noise, dy = y dt from y(1) = 1 should reach y(0) = 1 / e. They return e, as if time had run
forwards.
"""

import math

import diffrax
import jax


def check_solution(t0, t1):
    path = diffrax.UnsafeBrownianPath((), jax.random.PRNGKey(0), diffrax.SpaceTimeLevyArea)
    terms = diffrax.MultiTerm(
        diffrax.ODETerm(lambda t, y, args: y), diffrax.ControlTerm(lambda t, y, args: 0.0, path)
    )
    solution = diffrax.diffeqsolve(
        terms,
        diffrax.ShARK(),
        t0,
        t1,
        (t1 - t0) / 16,
        1.0,
        adjoint=diffrax.DirectAdjoint(),
        max_steps=16,
    )
    got, expected = float(solution.ys[0]), math.exp(t1 - t0)
    assert abs(got - expected) < 0.01, f"the solution ends at {got:.2f}, not {expected:.2f}"


def test_backwards():
    check_solution(1.0, 0.0)


def test_forwards():
    check_solution(0.0, 1.0)


if __name__ == "__main__":
    test_backwards()
