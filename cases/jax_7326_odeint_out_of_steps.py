# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/7326"
# tags = ["silent-wrong"]
# apis = ["jax.experimental.ode.odeint"]
# marks = ["argument mxstep"]
# trigger = "unusual"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_too_few_steps]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the decay ends far off, at' },
# ]
#
# [tool.jaxbugs.scenarios.test_enough_steps]
# role = "control"
# ///
"""When `odeint` runs out of steps, it extrapolates its last one and returns that as the solution.

The solution of y' = -y at t = 10 is exp(-10). With too small an `mxstep` the result should be NaN,
as a maintainer suggests in the thread, and not an ordinary number that is far off.
JEP 18137 lists this module as outside JAX's scope.
"""

import numpy as np
from jax.experimental.ode import odeint


def check_right_or_nan(mxstep):
    times = np.array([0, 10], np.float32)
    end = odeint(lambda y, t: -y, np.float32(1), times, rtol=1e-6, atol=1e-6, mxstep=mxstep)[-1]
    assert np.isnan(end) or abs(end - np.exp(-10)) < 1e-4, f"the decay ends far off, at {end}"


def test_too_few_steps():
    check_right_or_nan(3)


def test_enough_steps():
    check_right_or_nan(1000)


if __name__ == "__main__":
    test_too_few_steps()
