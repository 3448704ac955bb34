# /// script
# dependencies = ["jax[cpu]", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-03-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/pull/391"
# tags = ["internal-exception"]
# apis = ["diffrax.PIDController"]
# marks = ["argument pcoeff or dcoeff", "uses complex64 or complex128 or complex"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/91795d10d35d"
# reported = ["jax==0.4.25", "diffrax==0.5.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_proportional_term]
# role = "bug"
# requires = "diffrax>=0.5.0"
#
# [[tool.jaxbugs.scenarios.test_proportional_term.known_failures]]
# when = "diffrax<0.5.1"
# raises = "ValueError"
# match = 'tnext=c64'
#
# [tool.jaxbugs.scenarios.test_integral_term_alone]
# role = "control"
# requires = "diffrax>=0.5.0"
# ///
"""`PIDController` with a `pcoeff` fails on a complex state.

It keeps past errors in the state's dtype, so the next time becomes complex. The solution of
y' = i y is exp(i t).
"""

import diffrax
import numpy as np


def check_rotation(controller):
    term, y0 = diffrax.ODETerm(lambda t, y, args: 1j * y), np.complex64([1])
    solution = diffrax.diffeqsolve(
        term, diffrax.Heun(), 0.0, 1.0, 0.1, y0, stepsize_controller=controller
    )
    assert np.allclose(solution.ys, np.exp(1j), atol=0.01), f"y(1) is {solution.ys}, not exp(i)"


def test_proportional_term():
    check_rotation(diffrax.PIDController(rtol=1e-3, atol=1e-3, pcoeff=0.3, icoeff=0.4))


def test_integral_term_alone():
    check_rotation(diffrax.PIDController(rtol=1e-3, atol=1e-3, icoeff=0.4))


if __name__ == "__main__":
    test_proportional_term()
