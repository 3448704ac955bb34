# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-10-19T10:37:08Z"
# constraint-dependencies = ["jax==0.11.2"]
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/7815"
# tags = ["internal-exception", "gradient"]
# apis = ["jax.lax.reduce_window"]
# marks = ["under grad", "under jit", "uses zeros or array or asarray"]
# trigger = "unusual"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_array_zero]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_array_zero.known_failures]]
# when = "jax>=0.4.28,<0.4.38"
# raises = "AssertionError"
# via = 'jax/_src/interpreters/ad\.py:linearize'
#
# [[tool.jaxbugs.scenarios.test_array_zero.known_failures]]
# when = "jax<0.4.28"
# raises = "NotImplementedError"
# match = "Differentiation rule for 'reduce_window' not implemented"
#
# [[tool.jaxbugs.scenarios.test_array_zero.known_failures]]
# raises = "ValueError"
# match = 'Linearization failed to produce known values for all output primals\.'
#
# [tool.jaxbugs.scenarios.test_python_zero]
# role = "control"
# ///
"""A sum pooling cannot be differentiated under `jit` when its zero comes from `jnp.zeros`.

The traced zero hides that the reduction is a plain sum, and the general one has no reverse rule.
Each input is in one window, so the gradient should be all ones, as it is with a Python zero.
The error has changed twice since the report.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_gradient(make_zero):
    @jax.jit
    def pool(x):
        return jax.lax.reduce_window(x, make_zero(), jax.lax.add, (2,), (2,), "VALID").sum()

    got = jax.grad(pool)(np.arange(4, dtype=np.float32))
    np.testing.assert_array_equal(got, np.ones(4), err_msg="wrong gradient")


def test_array_zero():
    check_gradient(lambda: jnp.zeros(()))


def test_python_zero():
    check_gradient(lambda: 0.0)


if __name__ == "__main__":
    test_array_zero()
