# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/663"
# tags = ["silent-wrong"]
# apis = ["diffrax.PIDController"]
# marks = ["argument jump_ts"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/4e8d745906e4"
# reported = ["jax==0.6.2", "diffrax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jump_at_the_end]
# role = "bug"
# known_failures = [
#   { when = "diffrax<0.7.1", raises = "AssertionError", match = 'saved times are .*inf' },
# ]
#
# [tool.jaxbugs.scenarios.test_jump_in_the_middle]
# role = "control"
# ///
"""A jump at a large final time leaves an infinity among the saved times.

In float32, with t1 among the controller's `jump_ts` and `SaveAt(ts=[t1], t1=True)`, only one of the
two slots is filled. Both should hold t1 and the state exp(-t1 / 2000).
"""

import diffrax
import jax.numpy as jnp
import numpy as np

END = 2000.0


def check_final_saves(jumps):
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(lambda t, y, args: -y / END),
        diffrax.Heun(),
        t0=0.0,
        t1=END,
        dt0=100.0,
        y0=1.0,
        saveat=diffrax.SaveAt(ts=[END], t1=True),
        stepsize_controller=diffrax.PIDController(rtol=1e-3, atol=1e-3, jump_ts=jnp.asarray(jumps)),
        max_steps=64,
    )
    assert np.allclose(solution.ts, END), f"saved times are {solution.ts}, not t1 twice"
    np.testing.assert_allclose(solution.ys, np.exp(-1), rtol=1e-2, err_msg="wrong final states")


def test_jump_at_the_end():
    check_final_saves([0.0, END])


def test_jump_in_the_middle():
    check_final_saves([0.0, END / 2])


if __name__ == "__main__":
    test_jump_at_the_end()
