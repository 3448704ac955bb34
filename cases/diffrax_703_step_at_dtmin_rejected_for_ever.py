# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-05T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/703"
# tags = ["spurious-error", "regression"]
# apis = ["diffrax.PIDController"]
# marks = ["argument dtmin"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/af337f851554"
# reported = ["jax==0.8.0", "diffrax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_dtmin_that_rounds]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_dtmin_that_rounds.known_failures]]
# when = "diffrax>=0.7.0,<0.7.1"
# raises = "AssertionError"
# match = 'the solve stalled at t'
#
# [tool.jaxbugs.scenarios.test_dtmin_that_is_exact]
# role = "control"
# ///
"""With `dtmin`, a solve stalls on one step until `max_steps` runs out, or for ever without it.

A step of the least size should be accepted whatever its error. But the size is recomputed as the
difference of two times, which rounding can put just above `dtmin`.
"""

import diffrax
import numpy as np


def check_reaches_end(dtmin):
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(lambda t, y, args: -y),
        diffrax.Heun(),
        t0=0.0,
        t1=2.0,
        dt0=dtmin,
        y0=1.0,
        stepsize_controller=diffrax.PIDController(rtol=1e-6, atol=1e-6, dtmin=dtmin),
        max_steps=256,
        throw=False,
    )
    end, rejected = solution.ts[-1], solution.stats["num_rejected_steps"]
    assert end == 2, f"the solve stalled at t = {end}, with {rejected} steps rejected"
    assert np.allclose(solution.ys, np.exp(-2), atol=0.01), f"y(2) is {solution.ys}"


def test_dtmin_that_rounds():
    check_reaches_end(0.1)


def test_dtmin_that_is_exact():
    check_reaches_end(0.125)


if __name__ == "__main__":
    test_dtmin_that_rounds()
