# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/15837"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.sparse.linalg.gmres"]
# trigger = "ordinary"
# upstream = "known limit"
#
# [tool.jaxbugs.scenarios.test_longer_than_restart]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'gmres reports success with a residual of' },
# ]
#
# [tool.jaxbugs.scenarios.test_shorter_than_restart]
# role = "control"
# ///
"""`gmres` returns `info == 0`, SciPy's code for success, with a vector that solves nothing.

Restarted GMRES stagnates on a cyclic shift that is longer than `restart`. That is the method's
nature, but the caller should be told: JAX sets `info` only when the result has a NaN. Its
docstring calls `info` a placeholder, and the first result the converged solution. jax#6490 asks
for it as a feature.
"""

import numpy as np
from jax.scipy.sparse.linalg import gmres


def check_solved_or_flagged(size):
    shift = np.roll(np.eye(size, dtype=np.float32), 1, axis=0)
    b = np.eye(size, dtype=np.float32)[0]
    x, info = gmres(lambda v: shift @ v, b, restart=20)
    residual = np.linalg.norm(shift @ np.asarray(x) - b)
    assert residual < 1e-3 or info != 0, f"gmres reports success with a residual of {residual}"


def test_longer_than_restart():
    check_solved_or_flagged(25)


def test_shorter_than_restart():
    check_solved_or_flagged(15)


if __name__ == "__main__":
    test_longer_than_restart()
