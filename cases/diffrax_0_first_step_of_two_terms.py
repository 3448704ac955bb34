# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/commit/95055cc898ba"
# tags = ["internal-exception"]
# apis = ["diffrax.diffeqsolve"]
# marks = ["uses MultiTerm", "uses PIDController"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/95055cc898ba"
# reported = ["jax==0.4.18", "diffrax==0.4.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_first_step_chosen]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_first_step_chosen.known_failures]]
# when = "diffrax<0.5.0"
# raises = "ValueError"
# match = 'PyTree structures must match'
# via = '_select_initial_step'
#
# [tool.jaxbugs.scenarios.test_first_step_given]
# role = "control"
# ///
"""An adaptive solve of a drift and a control term fails when `dt0` is None.

The choice of the first step takes the pair of vector fields for one. The control is time itself,
so dy = dt + 2 dx should end at 3.
"""

import diffrax
import jax.numpy as jnp
import numpy as np


def check_end(dt0):
    path = diffrax.LinearInterpolation(jnp.array([0.0, 1.0]), jnp.array([0.0, 1.0]))
    drift = diffrax.ODETerm(lambda t, y, args: jnp.ones_like(y))
    terms = diffrax.MultiTerm(drift, diffrax.ControlTerm(lambda t, y, args: 2 + 0 * y, path))
    controller = diffrax.PIDController(rtol=1e-3, atol=1e-3)
    solution = diffrax.diffeqsolve(
        terms, diffrax.Heun(), 0.0, 1.0, dt0, 0.0, stepsize_controller=controller
    )
    assert np.allclose(solution.ys, 3, atol=1e-3), f"y(1) is {solution.ys}, not 3"


def test_first_step_chosen():
    check_end(None)


def test_first_step_given():
    check_end(0.1)


if __name__ == "__main__":
    test_first_step_chosen()
