# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/39103"
# tags = ["silent-wrong", "regression", "processor"]
# apis = ["jax.numpy.matmul", "jax.numpy.dot"]
# marks = ["under vmap", "under jit", "uses sum", "number > 16384"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_large_batch]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_large_batch.known_failures]]
# when = "jax>=0.10.2 and jax<0.11.0 and backend==cpu"
# raises = "AssertionError"
# match = 'of 40001 squared norms differ'
#
# [tool.jaxbugs.scenarios.test_smaller_batch]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_large_batch_without_jit]
# role = "workaround"
# ///
"""A jitted, vmapped squared norm of a matrix-vector product is wrong for large batches.

With more than 32768 float32 vectors, thousands of rows differ from NumPy's, with no error. The
fault is in the compiled CPU code, so whether it shows may depend on the processor.
"""

import jax
import jax.numpy as jnp
import numpy as np

MATRIX = np.float32([[2, 1, 0], [0, 3, 1], [1, 0, 4]])


@jax.vmap
def squared_norms(point):
    return jnp.sum(jnp.matmul(MATRIX, point) ** 2)


def check_rows(function, rows):
    # Small integers are exact in float32, whatever the order of the sums.
    points = np.random.default_rng(0).integers(0, 10, (rows, 3)).astype(np.float32)
    wrong = np.count_nonzero(np.asarray(function(points)) != ((points @ MATRIX.T) ** 2).sum(axis=1))
    assert wrong == 0, f"{wrong} of {rows} squared norms differ from NumPy's"


def test_large_batch():
    check_rows(jax.jit(squared_norms), 40_001)


def test_smaller_batch():
    check_rows(jax.jit(squared_norms), 30_001)


def test_large_batch_without_jit():
    check_rows(squared_norms, 40_001)


if __name__ == "__main__":
    test_large_batch()
