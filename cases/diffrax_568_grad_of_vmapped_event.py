# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/568"
# tags = ["internal-exception", "gradient"]
# apis = ["diffrax.Event"]
# marks = ["under grad", "under vmap", "argument root_finder or 2"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/b016c7726e4d"
# reported = ["jax==0.4.38", "diffrax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_grad_of_vmap]
# role = "bug"
# requires = "diffrax>=0.6.0"
#
# [[tool.jaxbugs.scenarios.test_grad_of_vmap.known_failures]]
# when = "diffrax<0.7.0"
# raises = "NotImplementedError"
# match = 'reduce_or'
#
# [tool.jaxbugs.scenarios.test_value_of_vmap]
# role = "control"
# requires = "diffrax>=0.6.0"
# ///
"""The gradient of a vmapped solve fails if its event has a root finder.

A body at speed v reaches 1 at time 1 / v, so the slope of that time should be -1 / v**2.
"""

import diffrax
import jax
import numpy as np
import optimistix as optx  # comes with every diffrax that has events

SPEEDS = np.float32([2, 4])


def arrival(speed):
    event = diffrax.Event(lambda t, y, args, **_: y - 1, optx.Newton(rtol=1e-4, atol=1e-4))
    term, solver = diffrax.ODETerm(lambda t, y, speed: speed), diffrax.Euler()
    return diffrax.diffeqsolve(term, solver, 0, 1, 0.4, 0.0, speed, event=event, max_steps=3).ts[-1]


def test_grad_of_vmap():
    got = jax.jit(jax.grad(lambda speeds: jax.vmap(arrival)(speeds).sum()))(SPEEDS)
    assert np.allclose(got, -1 / SPEEDS**2, atol=1e-3), f"the slopes are {got}"


def test_value_of_vmap():
    got = jax.jit(jax.vmap(arrival))(SPEEDS)
    assert np.allclose(got, 1 / SPEEDS, atol=1e-3), f"the times are {got}"


if __name__ == "__main__":
    test_grad_of_vmap()
