# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/488"
# tags = ["silent-wrong"]
# apis = ["diffrax.diffeqsolve", "diffrax.SaveAt"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/ebd798064248"
# reported = ["jax==0.4.31", "diffrax==0.6.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_empty_interval]
# role = "bug"
# known_failures = [
#   { when = "diffrax<0.6.1", raises = "AssertionError", match = 'initial time are \[inf' },
# ]
#
# [tool.jaxbugs.scenarios.test_nonempty_interval]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_saving_at_t1]
# role = "workaround"
# ///
"""With t0 == t1, `SaveAt(ts=...)` returns infinities.

No step is taken, so nothing is written to the output buffer. Every saved state should be y0.

The fix is diffrax's own. Its 0.6.1 needs a newer Equinox, 0.11.10, but 0.6.0 fails with that too.
"""

import diffrax
import numpy as np


def check_saved_states(t1, saveat):
    term = diffrax.ODETerm(lambda t, y, args: -y)
    solution = diffrax.diffeqsolve(
        term, diffrax.Euler(), 1.0, t1, 0.5, 3.0, saveat=saveat, max_steps=4
    )
    got = np.asarray(solution.ys)
    assert np.allclose(got, 3), f"states saved at the initial time are {got}, not 3"


def test_empty_interval():
    check_saved_states(1.0, diffrax.SaveAt(ts=[1.0, 1.0, 1.0]))


def test_nonempty_interval():
    check_saved_states(2.0, diffrax.SaveAt(ts=[1.0, 1.0, 1.0]))


def test_saving_at_t1():
    check_saved_states(1.0, diffrax.SaveAt(t1=True))


if __name__ == "__main__":
    test_empty_interval()
