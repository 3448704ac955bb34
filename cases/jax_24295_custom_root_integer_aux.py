# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-22T20:56:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/24295"
# tags = ["float0", "regression", "gradient"]
# apis = ["jax.lax.custom_root"]
# marks = ["under grad", "argument has_aux == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/39913"
# reported = ["jax==0.4.34"]
#
# [tool.jaxbugs.scenarios.test_integer_aux]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_integer_aux.known_failures]]
# when = "jax>=0.4.34 and jax<0.11.2"
# raises = "TypeError"
# match = '(?s)Custom JVP rule must produce.*float0'
# via = 'solves.py:custom_root'
#
# [tool.jaxbugs.scenarios.test_float_aux]
# role = "control"
# ///
"""`lax.custom_root` cannot be differentiated when its solver also returns an integer.

Its JVP rule gives the auxiliary integer an integer tangent where float0 is required, and raises
TypeError. The derivative of the cube root of c at 27 should be 1/27.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_gradient(count_dtype):
    def cube_root(c):
        def solve(residual, guess):
            return jnp.cbrt(-residual(0 * guess)), jnp.ones((), count_dtype)

        root, _count = jax.lax.custom_root(
            lambda z: z**3 - c, 1.0, solve, lambda linear, y: y / linear(1.0), has_aux=True
        )
        return root

    got = jax.jit(jax.grad(cube_root))(27.0)
    np.testing.assert_allclose(got, 1 / 27, rtol=1e-5, err_msg="wrong gradient of the cube root")


def test_integer_aux():
    check_gradient(jnp.int32)


def test_float_aux():
    check_gradient(jnp.float32)


if __name__ == "__main__":
    test_integer_aux()
