# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/13054"
# tags = ["silent-wrong", "miscompile", "gradient", "regression"]
# apis = ["jax.numpy.dot", "jax.numpy.matmul"]
# marks = ["under grad", "under vmap", "under jit", "number > 100000"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/openxla/xla/pull/13301"
# reported = ["jax==0.4.28"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_a_million_points]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_a_million_points.known_failures]]
# when = "jax>=0.4.26 and jax<0.4.29 and backend==cpu"
# raises = "AssertionError"
# match = 'wrong gradient of the mean cost'
#
# [tool.jaxbugs.scenarios.test_a_thousand_points]
# role = "control"
# ///
"""On a CPU, the jitted gradient of a quadratic cost over a large batch repeats its first entry.

XLA fused an addition into a oneDNN matrix product and mishandled the broadcast of what was added.
Only large products go to oneDNN. The gradient should not depend on the size of the batch.
"""

import jax
import jax.numpy as jnp
import numpy as np

SLOPE = np.float32([2, -1, 5])


def mean_cost(centre, points, slope, curvature):
    def cost(point):
        offset = point - centre
        return jnp.dot(offset, slope) + jnp.dot(jnp.dot(offset, curvature), offset)

    return jax.vmap(cost)(points).mean()


def check_gradient(count):
    points = np.ones((count, 3), np.float32)
    got = jax.jit(jax.grad(mean_cost))(points[0], points, SLOPE, np.eye(3, dtype=np.float32))
    # All the points are at the centre, where the quadratic term is flat.
    np.testing.assert_allclose(got, -SLOPE, rtol=0.02, err_msg="wrong gradient of the mean cost")


def test_a_million_points():
    check_gradient(1_000_000)


def test_a_thousand_points():
    check_gradient(1000)


if __name__ == "__main__":
    test_a_million_points()
