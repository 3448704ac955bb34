# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-01-20T22:27:05Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/720"
# tags = ["silent-wrong"]
# apis = ["diffrax.Event", "diffrax.steady_state_event"]
# marks = ["argument root_finder or 2", "uses steady_state_event"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/392f16d194f8"
# reported = ["jax==0.8.2", "diffrax==0.7.0"]
#
# [tool.jaxbugs.scenarios.test_starting_at_equilibrium]
# role = "bug"
# requires = "diffrax>=0.6.0"
# known_failures = [
#   { when = "diffrax<0.7.1", raises = "AssertionError", match = 'steady state is \[\[0\. 0\.' },
# ]
#
# [tool.jaxbugs.scenarios.test_starting_nearby]
# role = "control"
# requires = "diffrax>=0.6.0"
#
# [tool.jaxbugs.scenarios.test_without_root_finder]
# role = "workaround"
# requires = "diffrax>=0.6.0"
# ///
"""A steady-state event that fires at t0 returns zeros when it has a root finder.

The solve starts at an equilibrium and stops at once. It should return y0.
"""

import diffrax
import numpy as np
import optimistix as optx  # comes with every diffrax that has events

EQUILIBRIUM = np.float32([2, 5])


def check_steady_state(y0, root_finder):
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(lambda t, y, args: EQUILIBRIUM - y),
        diffrax.Heun(),
        t0=0.0,
        t1=10.0,
        dt0=0.1,
        y0=y0,
        stepsize_controller=diffrax.PIDController(rtol=1e-3, atol=1e-3),
        event=diffrax.Event(diffrax.steady_state_event(rtol=0.0, atol=0.01), root_finder),
        max_steps=64,
    )
    got = np.asarray(solution.ys)
    assert np.allclose(got, EQUILIBRIUM, atol=0.05), f"steady state is {got}, not {EQUILIBRIUM}"


def test_starting_at_equilibrium():
    check_steady_state(EQUILIBRIUM, optx.Newton(rtol=1e-3, atol=1e-3))


def test_starting_nearby():
    check_steady_state(EQUILIBRIUM + 0.5, optx.Newton(rtol=1e-3, atol=1e-3))


def test_without_root_finder():
    check_steady_state(EQUILIBRIUM, None)


if __name__ == "__main__":
    test_starting_at_equilibrium()
