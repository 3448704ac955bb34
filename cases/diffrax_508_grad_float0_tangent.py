# /// script
# dependencies = ["jax", "diffrax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-22T20:56:34Z"
# constraint-dependencies = ["equinox==0.11.7"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/diffrax/issues/508"
# tags = ["float0", "regression", "gradient"]
# apis = ["diffrax.diffeqsolve"]
# marks = ["under grad"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/c9b0d1f3cacb"
# reported = ["jax==0.4.34", "diffrax==0.6.0", "equinox==0.11.7"]
#
# [tool.jaxbugs.scenarios.test_gradient]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_gradient.known_failures]]
# when = "jax>=0.4.34 and equinox<0.11.8"
# raises = "TypeError"
# match = '(?s)Custom JVP rule must produce.*float0'
# via = 'checkpointed_while_loop'
#
# [tool.jaxbugs.scenarios.test_value]
# role = "control"
# ///
"""`jax.grad` of `diffeqsolve` raises TypeError about a custom JVP rule.

Equinox's checkpointed loop, behind the default adjoint, gives integers integer tangents, and JAX
0.4.34 began to demand float0. Four Euler steps of y' = k y from y(0) = 1 end at (1 + k/4)**4, so
the gradient should be (1 + k/4)**3.
"""

import diffrax
import jax
import numpy as np


def final_state(k):
    term = diffrax.ODETerm(lambda t, y, k: k * y)
    solution = diffrax.diffeqsolve(term, diffrax.Euler(), 0.0, 1.0, 0.25, 1.0, args=k, max_steps=4)
    return solution.ys[-1]


def test_gradient():
    got = jax.jit(jax.grad(final_state))(2.0)
    np.testing.assert_allclose(got, 1.5**3, rtol=1e-5, err_msg="wrong gradient of the solve")


def test_value():
    got = jax.jit(final_state)(2.0)
    np.testing.assert_allclose(got, 1.5**4, rtol=1e-5, err_msg="wrong value of the solve")


if __name__ == "__main__":
    test_gradient()
