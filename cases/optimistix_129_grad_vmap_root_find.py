# /// script
# dependencies = ["jax", "numpy", "optimistix"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/optimistix/issues/129"
# tags = ["float0", "regression", "gradient"]
# apis = ["optimistix.root_find"]
# marks = ["under grad", "under vmap"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/82a79c598593"
# reported = ["jax==0.6.0", "optimistix==0.0.10"]
#
# [tool.jaxbugs.scenarios.test_grad_of_vmap]
# role = "bug"
# requires = "jax>=0.4.18"
#
# [[tool.jaxbugs.scenarios.test_grad_of_vmap.known_failures]]
# when = "jax>=0.6.0 and jax<0.6.1"
# raises = "TypeError"
# match = 'Zero\(ShapedArray\(float0'
#
# [tool.jaxbugs.scenarios.test_vmap_of_grad]
# role = "control"
# requires = "jax>=0.4.18"
# ///
"""The gradient of a vmapped `root_find` raises TypeError about a float0 `Zero`.

An internal zero tangent escapes from a batched custom JVP rule (compare jax#28144). The root of
y**2 = c should have the derivative 1 / (2 sqrt(c)). Optimistix did not exist for jax 0.4.13.
"""

import jax
import numpy as np
import optimistix as optx


def square_root(c):
    solver = optx.Newton(rtol=1e-4, atol=1e-4)
    return optx.root_find(lambda y, c: y * y - c, solver, np.float32(2), args=c, max_steps=16).value


def check_gradient(gradient):
    got = jax.jit(gradient)(np.float32([4, 9]))
    np.testing.assert_allclose(got, [1 / 4, 1 / 6], rtol=1e-3, err_msg="wrong gradient of the root")


def test_grad_of_vmap():
    check_gradient(jax.grad(lambda c: jax.vmap(square_root)(c).sum()))


def test_vmap_of_grad():
    check_gradient(jax.vmap(jax.grad(square_root)))


if __name__ == "__main__":
    test_grad_of_vmap()
