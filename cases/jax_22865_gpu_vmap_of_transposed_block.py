# /// script
# dependencies = ["jax[cuda12]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-08-06T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/22865"
# tags = ["internal-exception", "gpu"]
# apis = ["jax.numpy.ndarray.at.set"]
# marks = ["under jit", "under vmap", "uses eye", "uses concatenate"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.4.31"]
#
# [tool.jaxbugs.scenarios.test_transposed_block]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_plain_block]
# role = "control"
# ///
"""On a GPU, a vmapped function that sets a transposed block is reported not to compile.

It takes two small matrices built of scalars, one returned and one transposed into a 4 by 4 matrix.
It should compile, as it does without the transpose. xla#15744 suspects a fusion pass.
"""

import jax
import jax.numpy as jnp
import numpy as np


def diagonal(a, b, c):
    return jnp.array([[a, 0, 0], [0, b, 0], [0, 0, c]])


def check_transform(orient):
    def transform(point):
        uniform = diagonal(point[0], point[0], point[0])
        stretch = diagonal(point[0], point[1], point[2])
        affine = jnp.eye(4).at[:3, :3].set(orient(stretch))
        return affine @ jnp.concatenate([point, jnp.array([1.0])]), uniform

    # Small whole numbers are exact in a GPU's shorter products too.
    points = np.arange(15, dtype=np.float32).reshape(5, 3)
    moved, uniform = jax.jit(jax.vmap(transform))(points)
    np.testing.assert_allclose(moved, np.c_[points**2, np.ones(5)], err_msg="wrong points")
    np.testing.assert_allclose(uniform, points[:, :1, None] * np.eye(3), err_msg="wrong matrices")


def test_transposed_block():
    check_transform(jnp.transpose)


def test_plain_block():
    check_transform(lambda block: block)


if __name__ == "__main__":
    test_transposed_block()
