# /// script
# dependencies = ["jax[cpu]", "jaxopt", "numpy", "typing_extensions"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/google/jaxopt/issues/492"
# tags = ["silent-wrong"]
# apis = ["jaxopt.LBFGSB"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/jaxopt/commit/3614030c891c"
# reported = ["jax==0.4.13", "jaxopt==0.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_starting_at_the_bound]
# role = "bug"
# known_failures = [
#   { when = "jaxopt<0.8", raises = "AssertionError", match = 'LBFGSB ended at \[ *nan' },
# ]
#
# [tool.jaxbugs.scenarios.test_starting_inside]
# role = "control"
# ///
"""`LBFGSB` returns NaN when it starts at a minimum on a bound.

The objective is linear in one coordinate, which starts at its lower bound; the others have zero
gradient and become NaN. The starting point should be returned.
"""

import jax
import jaxopt
import numpy as np


def check_minimum(objective, start):
    solver = jaxopt.LBFGSB(objective, maxiter=1, history_size=1, linesearch="backtracking")
    bounds = np.full(3, -2, np.float32), np.full(3, 2, np.float32)
    got = jax.jit(lambda x: solver.run(x, bounds=bounds).params)(np.float32(start))
    assert np.allclose(got, [0.5, -2, 1], atol=1e-3), f"LBFGSB ended at {got}, not [0.5, -2, 1]"


def test_starting_at_the_bound():
    check_minimum(lambda x: 3 * x[1], [0.5, -2, 1])


def test_starting_inside():
    check_minimum(lambda x: 0.5 * ((x - np.float32([0.5, -3, 1])) ** 2).sum(), [0, 0, 0])


if __name__ == "__main__":
    test_starting_at_the_bound()
