# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/14612"
# tags = ["silent-wrong"]
# apis = ["jax.experimental.ode.odeint"]
# marks = ["uses nan or sqrt or log"]
# trigger = "unusual"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_undefined_below_zero]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the decay does not end at zero but at' },
# ]
#
# [tool.jaxbugs.scenarios.test_defined_everywhere]
# role = "control"
# ///
"""`odeint` stops for good when a trial step leaves the domain of the function, and extrapolates.

The NaN error estimate makes the step size NaN, which ends the loop. The step should be rejected
and tried again with a smaller size. The solution of y' = -y stays positive, and is all but zero
at t = 50. A slope that is undefined for a negative y should not change that.
JEP 18137 lists this module as outside JAX's scope.
"""

import jax.numpy as jnp
import numpy as np
from jax.experimental.ode import odeint


def check_decay(slope):
    times = np.array([0, 50], np.float32)
    end = odeint(lambda y, t: slope(y), np.float32(1), times, rtol=1e-5, atol=1e-5)[-1]
    assert abs(end) < 1e-3, f"the decay does not end at zero but at {end}"


def test_undefined_below_zero():
    check_decay(lambda y: jnp.where(y >= 0, -y, np.nan))


def test_defined_everywhere():
    check_decay(lambda y: -y)


if __name__ == "__main__":
    test_undefined_below_zero()
