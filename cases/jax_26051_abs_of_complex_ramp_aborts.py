# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-23T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/26051"
# apis = ["jax.experimental.ode.odeint"]
# marks = ["under jit", "dtype complex or complex64 or complex128"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.5.0"]
#
# [tool.jaxbugs.scenarios.test_constant_state]
# role = "bug"
# known_failures = [
#   { when = "jax>=0.4.34,<0.12.0", signal = "SIGABRT", match = '"abs[.\d]*" .* vs "iota' },
# ]
#
# [tool.jaxbugs.scenarios.test_other_constant_state]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_state_as_argument]
# role = "workaround"
# ///
"""A jitted `odeint` from the complex constant [0, 1] aborts the process.

XLA rewrites the constant as an iota, and then replaces its absolute value, which is real, by the
complex iota itself. [0, 1] is the usual start of a system with two levels.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.ode import odeint


def rotate(state, frequency):
    return odeint(lambda y, t: 1j * frequency * y, state, jnp.array([0.0, 1.0]))[-1]


def check(got, state):
    assert np.allclose(got, state * np.exp(2j), atol=1e-3), f"the state ends as {got}"


def test_constant_state():
    state = np.complex64([0, 1])
    check(jax.jit(lambda frequency: rotate(state, frequency))(2.0), state)


def test_other_constant_state():
    state = np.complex64([1, 0])
    check(jax.jit(lambda frequency: rotate(state, frequency))(2.0), state)


def test_state_as_argument():
    state = np.complex64([0, 1])
    check(jax.jit(rotate)(state, 2.0), state)


if __name__ == "__main__":
    test_constant_state()
