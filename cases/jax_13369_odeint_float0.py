# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-10-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/13369"
# tags = ["float0", "gradient"]
# apis = ["jax.experimental.ode.odeint"]
# marks = ["under grad", "dtype int32 or int64 or PRNGKey or key"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.3.25"]
#
# [tool.jaxbugs.scenarios.test_raw_key_argument]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.13", raises = "KeyError", match = 'float0', via = 'ode\.py:_odeint_rev' },
#   { raises = "ValueError", match = 'float0.*is not a valid dtype', via = 'ode\.py:_odeint_rev' },
# ]
#
# [tool.jaxbugs.scenarios.test_typed_key_argument]
# role = "bug"
# requires = "jax>=0.4.13"
# known_failures = [
#   { raises = "TypeError", match = 'Cannot determine dtype of key', via = 'ode\.py' },
# ]
#
# [tool.jaxbugs.scenarios.test_integer_argument]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.13", raises = "KeyError", match = 'float0', via = 'ode\.py:_odeint_rev' },
#   { raises = "ValueError", match = 'float0.*is not a valid dtype', via = 'ode\.py:_odeint_rev' },
# ]
#
# [tool.jaxbugs.scenarios.test_float_argument]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_key_closed_over]
# role = "workaround"
# known_failures = [
#   { when = "jax>=0.12.1", raises = "UnexpectedTracerError", match = 'lowering as a constant' },
#   { when = "jax>=0.7.2", raises = "TypeError", match = 'No constant handler for type.*Tracer' },
#   { when = "jax>=0.4.18", raises = "TypeError", match = 'uint32.*Tracer.*not a valid JAX type' },
#   { when = "jax>=0.4.13", raises = "TypeError", match = 'No constant handler for type.*Tracer' },
# ]
#
# [tool.jaxbugs.scenarios.test_noise_sampled_outside]
# role = "workaround"
# ///
"""odeint cannot be differentiated with a PRNG key or an integer among its arguments.

The backward pass flattens the cotangents of all extra arguments into one vector, and those of
keys and integers have the dtype float0, which does not mix with floats. For y' = rate * c * y and
y(0) = 1, the derivative of y(1) by the rate should be c * exp(rate * c). A deliberate, clear
refusal would be news too.

Of the reporter's two workarounds, closing over the key works on the release of the report. On
later ones it fails when the key is an argument of the jitted function, as it is there: the key's
tracer reaches the compiler as a constant, which JAX has put in three different ways.
JEP 18137 lists this module as outside JAX's scope.
"""

import math

import jax
import jax.numpy as jnp
from jax.experimental.ode import odeint

RATE = 0.5


def solve(field, *args):
    return odeint(field, 1.0, jnp.array([0.0, 1.0]), *args, rtol=1e-6, atol=1e-6)[-1]


def scaled_growth(y, t, rate, factor):
    return rate * factor * y


def random_growth(y, t, rate, key):
    return rate * jax.random.uniform(key) * y


def check_gradient(loss, argument, factor):
    got = float(jax.jit(jax.grad(loss))(RATE, argument))
    want = float(factor) * math.exp(RATE * float(factor))
    assert math.isclose(got, want, rel_tol=1e-3), f"the gradient is {got}, not {want}"


def test_raw_key_argument():
    key = jax.random.PRNGKey(0)
    check_gradient(lambda rate, key: solve(random_growth, rate, key), key, jax.random.uniform(key))


def test_typed_key_argument():
    key = jax.random.key(0)
    check_gradient(lambda rate, key: solve(random_growth, rate, key), key, jax.random.uniform(key))


def test_integer_argument():
    check_gradient(lambda rate, n: solve(scaled_growth, rate, n), jnp.int32(2), 2)


def test_float_argument():
    check_gradient(lambda rate, x: solve(scaled_growth, rate, x), jnp.float32(2), 2)


def test_key_closed_over():
    def loss(rate, key):
        return solve(lambda y, t, rate: random_growth(y, t, rate, key), rate)

    key = jax.random.PRNGKey(0)
    check_gradient(loss, key, jax.random.uniform(key))


def test_noise_sampled_outside():
    def loss(rate, key):
        return solve(scaled_growth, rate, jax.random.uniform(key))

    key = jax.random.PRNGKey(0)
    check_gradient(loss, key, jax.random.uniform(key))


if __name__ == "__main__":
    test_raw_key_argument()
