# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-17T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/commit/f561120552ea"
# tags = ["spurious-error", "regression"]
# apis = ["diffrax.VeryChord", "diffrax.Kvaerno3", "diffrax.Kvaerno4", "diffrax.Kvaerno5"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/f561120552ea"
# reported = ["jax==0.9.0", "diffrax==0.7.1", "optimistix==0.1.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_very_chord]
# role = "bug"
# requires = "diffrax>=0.5.0"
#
# [[tool.jaxbugs.scenarios.test_very_chord.known_failures]]
# when = "diffrax<0.7.2 and optimistix>=0.1.0"
# raises = "AssertionError"
# match = 'Nonlinear solve diverged'
#
# [tool.jaxbugs.scenarios.test_chord]
# role = "control"
# requires = "diffrax>=0.5.0"
# ///
"""With Optimistix 0.1.0, implicit steps fail under `VeryChord`, the Kvaerno solvers' root finder.

It reports divergence after its first iteration, and Optimistix now stops on that. Two implicit
Euler steps of y' = -y should give 1 / 1.5**2.
"""

import diffrax
import numpy as np
import optimistix as optx  # comes with every diffrax that has VeryChord


def check_decay(root_finder):
    term, solver = diffrax.ODETerm(lambda t, y, args: -y), diffrax.ImplicitEuler(root_finder)
    solution = diffrax.diffeqsolve(term, solver, 0.0, 1.0, 0.5, 1.0, throw=False)
    assert solution.result == diffrax.RESULTS.successful, f"the solve ended in {solution.result}"
    assert np.allclose(solution.ys, 1 / 1.5**2, atol=1e-3), f"y(1) is {solution.ys}"


def test_very_chord():
    check_decay(diffrax.VeryChord(rtol=1e-3, atol=1e-3))


def test_chord():
    check_decay(optx.Chord(rtol=1e-3, atol=1e-3))


if __name__ == "__main__":
    test_very_chord()
