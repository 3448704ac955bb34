# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2025-08-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31016"
# tags = ["silent-wrong", "gpu"]
# apis = ["jax.lax.select"]
# marks = ["under jit", "under vmap", "uses sign"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jitted]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_eager]
# role = "control"
# ///
"""Indices that a double `vmap` clamps and wraps are reported to come out wrong under `jit`.

The indices are a constant and lie inside the grid, so they should only change their axes. That
it takes a GPU is inferred: the report's script holds a GPU against the CPU.
"""

import jax
import jax.numpy as jnp
import numpy as np

POINTS = np.mgrid[1:7, 1:7].astype(np.int32)


def into_grid(point):
    sides = jnp.array([8, 8])
    clamped = jax.lax.select(jnp.abs(point) < sides, point, jnp.sign(point) * (sides - 1))
    return clamped % sides


def all_points():
    return jax.vmap(jax.vmap(into_grid, in_axes=1), in_axes=1)(jnp.array(POINTS))


def check_points(got):
    np.testing.assert_array_equal(got, np.moveaxis(POINTS, 0, -1), err_msg="wrong indices")


def test_jitted():
    check_points(jax.jit(all_points)())


def test_eager():
    check_points(all_points())


if __name__ == "__main__":
    test_jitted()
