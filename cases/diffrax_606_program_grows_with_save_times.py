# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/606"
# tags = ["slowdown", "regression"]
# apis = ["diffrax.SaveAt"]
# marks = ["argument ts", "number > 999"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/diffrax/commit/78fac1d78574"
# reported = ["jax==0.5.3", "diffrax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_many_save_times]
# role = "bug"
# requires = "diffrax>=0.4.1"
#
# [[tool.jaxbugs.scenarios.test_many_save_times.known_failures]]
# when = "diffrax>=0.6.1,<0.7.1"
# raises = "AssertionError"
# match = 'times as many operations'
#
# [tool.jaxbugs.scenarios.test_many_steps]
# role = "control"
# requires = "diffrax>=0.4.1"
# ///
"""Compiling a solve gets slower with each time in `SaveAt(ts=...)`.

The program has an operation for each saved time, to serve the case that t0 equals t1. Its size
should not depend on their number.
"""

import diffrax
import jax
import numpy as np


def operations(saves, steps):
    def solve(t1, times):
        term, saveat = diffrax.ODETerm(lambda t, y, args: -y), diffrax.SaveAt(ts=times)
        return diffrax.diffeqsolve(term, diffrax.Euler(), 0, t1, 1 / steps, 1.0, saveat=saveat).ys

    program = jax.jit(solve).lower(1.0, np.linspace(0, 1, saves, dtype=np.float32))
    return program.as_text().count(" = ")


def check_size(saves, steps):
    ratio = operations(saves, steps) / operations(4, 4)
    assert ratio < 2, f"the program has {ratio:.1f} times as many operations as that of 4 points"


def test_many_save_times():
    check_size(saves=4000, steps=4)


def test_many_steps():
    check_size(saves=4, steps=4000)


if __name__ == "__main__":
    test_many_save_times()
