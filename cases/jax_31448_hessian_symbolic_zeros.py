# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31448"
# tags = ["internal-exception", "regression", "gradient"]
# apis = ["jax.custom_jvp", "jax.hessian"]
# marks = ["uses symbolic_zeros", "uses hessian"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/f6494c8bda73"
# reported = ["jax==0.7.1"]
#
# [tool.jaxbugs.scenarios.test_symbolic_zeros]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_symbolic_zeros.known_failures]]
# when = "jax>=0.7.0 and jax<0.7.2"
# raises = "ValueError"
# match = 'argument 2 is longer'
# via = 'dce_jaxpr'
#
# [tool.jaxbugs.scenarios.test_ordinary_zeros]
# role = "control"
# ///
"""The Hessian of a jitted `custom_jvp` function with symbolic zeros raises ValueError.

When one output tangent is a symbolic zero, dead code elimination miscounts the rule's outputs. The
function is the identity, so the Hessian of sum(v**3) through it should be diag(6 v).
"""

import jax
import numpy as np


def check_hessian(symbolic_zeros):
    @jax.custom_jvp
    def pair(a, b):
        return a, b

    pair.defjvp(lambda primals, tangents: (pair(*primals), tangents), symbolic_zeros=symbolic_zeros)

    def sum_of_cubes(v):
        first, _ = jax.jit(pair)(v, np.float32(5))
        return (first**3).sum()

    v = np.float32([1, 2])
    np.testing.assert_allclose(
        jax.hessian(sum_of_cubes)(v), np.diag(6 * v), err_msg="wrong Hessian"
    )


def test_symbolic_zeros():
    check_hessian(symbolic_zeros=True)


def test_ordinary_zeros():
    check_hessian(symbolic_zeros=False)


if __name__ == "__main__":
    test_symbolic_zeros()
