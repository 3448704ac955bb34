# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/607"
# tags = ["spurious-error", "regression"]
# apis = ["diffrax.PIDController", "diffrax.ClipStepSizeController"]
# marks = ["argument step_ts or jump_ts", "uses ImplicitEuler or Kvaerno3 or Kvaerno4 or Kvaerno5"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/167b3e97c5e4"
# reported = ["jax==0.5.3", "diffrax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_with_step_ts]
# role = "bug"
# requires = "diffrax>=0.5.0"
#
# [[tool.jaxbugs.scenarios.test_with_step_ts.known_failures]]
# when = "diffrax>=0.7.0,<0.7.1"
# raises = "ValueError"
# match = 'A fixed step size controller is being used'
#
# [tool.jaxbugs.scenarios.test_without_step_ts]
# role = "control"
# requires = "diffrax>=0.5.0"
# ///
"""An implicit solver refuses a `PIDController` that has `step_ts` or `jump_ts`.

Diffrax takes it for a controller of fixed steps, which has no tolerances to lend to the solver.
"""

import diffrax
import numpy as np


def check_decay(controller):
    term, solver = diffrax.ODETerm(lambda t, y, args: -y), diffrax.ImplicitEuler()
    solution = diffrax.diffeqsolve(term, solver, 0.0, 1.0, 0.1, 1.0, stepsize_controller=controller)
    assert np.allclose(solution.ys, np.exp(-1), atol=0.03), f"y(1) is {solution.ys}, not 1/e"


def test_with_step_ts():
    check_decay(diffrax.PIDController(rtol=1e-3, atol=1e-3, step_ts=np.float32([0.5])))


def test_without_step_ts():
    check_decay(diffrax.PIDController(rtol=1e-3, atol=1e-3))


if __name__ == "__main__":
    test_with_step_ts()
