# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-10-09T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/293"
# tags = ["internal-exception"]
# apis = ["diffrax.ImplicitEuler", "diffrax.Kvaerno3", "diffrax.Kvaerno4", "diffrax.Kvaerno5"]
# marks = ["with jit disabled"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/ec651ce80703"
# reported = ["jax==0.4.18", "diffrax==0.4.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jit_disabled]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_jit_disabled.known_failures]]
# when = "diffrax<0.5.0"
# raises = "ZeroDivisionError"
# match = 'division by zero'
# via = 'newton'
#
# [tool.jaxbugs.scenarios.test_jit_enabled]
# role = "control"
# ///
"""Under `jax.disable_jit`, an implicit solver raises ZeroDivisionError.

Its Newton iteration divides by a Python zero, which under `jit` is an array. One implicit Euler
step of y' = -y should halve y.
"""

import diffrax
import jax
import numpy as np


def check_step():
    if hasattr(diffrax, "VeryChord"):
        import optimistix as optx  # comes with every diffrax that has VeryChord

        solver = diffrax.ImplicitEuler(optx.Newton(rtol=1e-3, atol=1e-3))
    else:
        solver = diffrax.ImplicitEuler(diffrax.NewtonNonlinearSolver(rtol=1e-3, atol=1e-3))
    term = diffrax.ODETerm(lambda t, y, args: -y)
    solution = diffrax.diffeqsolve(term, solver, 0.0, 1.0, 1.0, 1.0, max_steps=1)
    assert np.allclose(solution.ys, 0.5, atol=1e-3), f"y(1) is {solution.ys}, not 0.5"


def test_jit_disabled():
    with jax.disable_jit():
        check_step()


def test_jit_enabled():
    check_step()


if __name__ == "__main__":
    test_jit_disabled()
