# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-22T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/713"
# tags = ["spurious-error", "regression"]
# apis = ["diffrax.PIDController", "diffrax.ClipStepSizeController"]
# marks = ["argument jump_ts"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/475c3f4792f6"
# reported = ["jax==0.8.2", "diffrax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_start_just_before_the_jump]
# role = "bug"
# requires = "diffrax>=0.4.1"
#
# [[tool.jaxbugs.scenarios.test_start_just_before_the_jump.known_failures]]
# when = "diffrax>=0.7.0,<0.7.1"
# raises = "AssertionError"
# match = 'the steps end at \[0\.75.*, -\d'
#
# [tool.jaxbugs.scenarios.test_start_well_before_the_jump]
# role = "control"
# requires = "diffrax>=0.4.1"
# ///
"""A solve that starts at the last float before a jump runs backwards in time.

That is where an earlier solve up to the jump ends. The steps' times should increase, and y' = 1
should give the length of the interval.
"""

import diffrax
import numpy as np

JUMP = np.float32(0.75)


def check_steps(t0):
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(lambda t, y, args: 1.0),
        diffrax.Heun(),
        t0=t0,
        t1=1.0,
        dt0=0.1,
        y0=0.0,
        stepsize_controller=diffrax.PIDController(rtol=1e-3, atol=1e-3, jump_ts=JUMP[None]),
        saveat=diffrax.SaveAt(steps=True),
        max_steps=32,
        throw=False,
    )
    times = np.asarray(solution.ts)
    times = times[np.isfinite(times)]
    assert (np.diff(times) >= 0).all() and times[-1] == 1, f"the steps end at {times.tolist()}"


def test_start_just_before_the_jump():
    check_steps(np.nextafter(JUMP, np.float32(0)))


def test_start_well_before_the_jump():
    check_steps(np.float32(0.5))


if __name__ == "__main__":
    test_start_just_before_the_jump()
