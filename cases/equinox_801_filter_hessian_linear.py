# /// script
# dependencies = ["jax[cpu]", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/801"
# tags = ["silent-wrong", "gradient"]
# apis = ["equinox.filter_hessian"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/d4f6a0e132a8"
# reported = ["jax==0.4.26", "equinox==0.11.4"]
#
# [tool.jaxbugs.scenarios.test_linear_function]
# role = "bug"
# requires = "equinox>=0.11.4"
# known_failures = [
#   { when = "equinox<0.11.5", raises = "AssertionError", match = 'ramp is 7' },
# ]
#
# [tool.jaxbugs.scenarios.test_cubic_function]
# role = "control"
# requires = "equinox>=0.11.4"
#
# [tool.jaxbugs.scenarios.test_jax_hessian]
# role = "workaround"
# requires = "equinox>=0.11.4"
# ///
"""`filter_hessian` returns the first derivative where a function is locally linear.

For a ramp of slope 7 it gives 7. The second derivative should be 0.
"""

import equinox as eqx
import jax
import jax.numpy as jnp


def ramp(v):
    return jnp.where(v > 0, 7 * v, 0.0)


def test_linear_function():
    got = eqx.filter_hessian(ramp)(jnp.float32(5))
    assert got == 0, f"second derivative of a ramp is {got}, not 0"


def test_cubic_function():
    got = eqx.filter_hessian(lambda v: v**3)(jnp.float32(5))
    assert got == 30, f"second derivative of the cube at 5 is {got}, not 30"


def test_jax_hessian():
    got = jax.hessian(ramp)(jnp.float32(5))
    assert got == 0, f"second derivative of a ramp is {got}, not 0"


if __name__ == "__main__":
    test_linear_function()
