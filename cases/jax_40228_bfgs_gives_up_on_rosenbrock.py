# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
# constraint-dependencies = ["jax==0.11.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16236"
# tags = ["spurious-error"]
# apis = ["jax.scipy.optimize.minimize"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.11.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_curved_valley]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'BFGS stopped short of the minimum with status' },
# ]
#
# [tool.jaxbugs.scenarios.test_straight_valley]
# role = "control"
# ///
"""BFGS stops with a failed line search on the Rosenbrock function, from its textbook start.

The zoom step compares the signed width of its bracket with a small threshold, so it gives up on
any bracket whose ends are swapped. It should reach the minimum at (1, 1), as SciPy does, and as
it does itself when the valley is straight. The case has its number from jax#40228, a fix that is
not merged.
JEP 18137 lists this module as outside JAX's scope.
"""

import jax
import numpy as np
from jax.scipy.optimize import minimize

jax.config.update("jax_enable_x64", True)


def check_minimum(power):
    def valley(x):
        return 100 * (x[1] - x[0] ** power) ** 2 + (1 - x[0]) ** 2

    result = jax.jit(lambda x: minimize(valley, x, method="BFGS"))(np.array([-1.2, 1.0]))
    found = np.allclose(result.x, 1, atol=1e-2)
    assert found, f"BFGS stopped short of the minimum with status {result.status}"


def test_curved_valley():
    check_minimum(2)


def test_straight_valley():
    check_minimum(1)


if __name__ == "__main__":
    test_curved_valley()
