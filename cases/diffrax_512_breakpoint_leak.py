# /// script
# dependencies = ["diffrax", "jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/512"
# tags = ["tracer-leak"]
# apis = ["diffrax.diffeqsolve"]
# marks = ["uses EQX_ON_ERROR", "with the leak checker"]
# trigger = "unusual"
# upstream = "open"
# same_as = "jax_16732_breakpoint_captures_caller"
# reported = ["jax==0.4.34", "equinox==0.11.7"]
# # Before Python 3.13 the leak checker itself fails on equinox from jax 0.4.36 on.
# pins = [{ when = "jax>=0.4.34", python = "3.13" }]
#
# [tool.jaxbugs.scenarios.test_solve_with_breakpoint_on_error]
# role = "bug"
# env = { EQX_ON_ERROR = "breakpoint" }
# known_failures = [
#   { when = "equinox<0.13", raises = "Exception", match = 'Leaked trace', via = 'equinox/_jit' },
# ]
#
# [tool.jaxbugs.scenarios.test_solve]
# role = "control"
# known_failures = [
#   { when = "jax>=0.11", raises = "Exception", match = 'Leaked trace', via = 'filter_eval_shape' },
# ]
#
# [tool.jaxbugs.scenarios.test_solve_without_leak_checker]
# role = "control"
# env = { EQX_ON_ERROR = "breakpoint" }
# known_failures = [
#   { when = "jax>=0.6 and equinox<0.13.1", raises = "ValueError", match = 'vectorized' },
# ]
#
# [tool.jaxbugs.scenarios.test_solve_without_jit]
# role = "workaround"
# env = { EQX_ON_ERROR = "breakpoint", JAX_DISABLE_JIT = "1" }
#
# [tool.jaxbugs.scenarios.test_solve_capturing_no_frames]
# role = "workaround"
# env = { EQX_ON_ERROR = "breakpoint", EQX_ON_ERROR_BREAKPOINT_FRAMES = "0" }
# requires = "equinox>=0.11.1"
# ///
"""EQX_ON_ERROR=breakpoint makes diffeqsolve leak tracers.

With the variable set, equinox guards its runtime checks with jax.debug.breakpoint, which captures
the locals of outer frames, tracers among them (jax#16732). Solving y' = -y under the leak checker
should give exp(-t), with or without the variable.

On the newest JAX the solve leaks without the variable too, in the same words and for another
reason. For a few releases before that, the variable broke any solve, since equinox passed an
argument that JAX had removed. A control fails in each of these, so those cells are masked.
"""

import os


def check_decay(leak_checker=True):
    # equinox reads the variables when it is imported.
    import diffrax
    import jax
    import numpy as np

    times = np.linspace(0.0, 0.25, 3)
    with jax.check_tracer_leaks(leak_checker):
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(lambda t, y, args: -y),
            diffrax.Bosh3(),
            t0=0.0,
            t1=0.25,
            dt0=0.25,
            y0=1.0,
            saveat=diffrax.SaveAt(ts=times),
        )
    np.testing.assert_allclose(solution.ys, np.exp(-times), rtol=1e-3, err_msg="wrong decay")


def test_solve_with_breakpoint_on_error():
    check_decay()


def test_solve():
    check_decay()


def test_solve_without_leak_checker():
    check_decay(leak_checker=False)


def test_solve_without_jit():
    check_decay()


def test_solve_capturing_no_frames():
    check_decay()


if __name__ == "__main__":
    os.environ["EQX_ON_ERROR"] = "breakpoint"
    test_solve_with_breakpoint_on_error()
