# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-10-03T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/1112"
# tags = ["silent-wrong", "regression"]
# apis = ["equinox.is_array_like"]
# marks = ["uses custom_vjp or make_jaxpr or checkpoint"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/e7f3bf547d32"
# reported = ["jax==0.7.2", "equinox==0.13.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_numpy_constant]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_numpy_constant.known_failures]]
# when = "jax>=0.7.2 and equinox<0.13.2"
# raises = "AssertionError"
# match = 'the filter dropped the weights'
#
# [tool.jaxbugs.scenarios.test_jax_constant]
# role = "control"
# ///
"""`is_array_like` is false for a NumPy array that JAX hands back, so a filter drops it.

From 0.7.2 on JAX wraps such constants in a type of its own, as here in the residuals of a
`custom_vjp`. The filter should keep it.
"""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np


@jax.custom_vjp
def weigh(x, weights):
    return x @ weights


def backward(residuals, cotangent):
    kept = eqx.filter(residuals, eqx.is_array_like)["weights"]
    assert kept is not None, f"the filter dropped the weights, {residuals['weights']!r}"
    return cotangent * kept, None


weigh.defvjp(lambda x, weights: (x @ weights, {"weights": weights}), backward)


def check_gradient(weights):
    got = jax.grad(lambda x: weigh(x, weights))(jnp.ones(2))
    assert np.array_equal(got, weights), f"the gradient is {got}, not {weights}"


def test_numpy_constant():
    check_gradient(np.float32([2, 5]))


def test_jax_constant():
    check_gradient(jnp.array([2.0, 5.0]))


if __name__ == "__main__":
    test_numpy_constant()
