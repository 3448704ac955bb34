# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16557"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.take", "jax.lax.gather"]
# marks = ["under vmap", "dtype int8 or uint8 or int16 or uint16"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/18bbc96279c8"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_int8_indices]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_int8_indices.known_failures]]
# when = "jax<0.4.14"
# raises = "AssertionError"
# match = 'wrong picks in \d+ rows, from row 128 on'
#
# [tool.jaxbugs.scenarios.test_int32_indices]
# role = "control"
# ///
"""`vmap` of `take` with int8 indices gives wrong values from row 128 on.

The batching rule counts the rows in the type of the indices, and the count overflows. Every index
is in range, so each row should give the element that NumPy picks.
The fix is in the tag of jax 0.4.14. That release could not be installed, nor any before 0.4.18.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_picks(dtype):
    rows = np.arange(140)
    table = np.arange(140 * 3, dtype=np.float32).reshape(140, 3)
    columns = (rows % 3).astype(dtype)
    got = jax.vmap(lambda row, column: jnp.take(row, column, axis=0))(table, columns)
    wrong = np.flatnonzero(np.asarray(got) != table[rows, columns])
    assert not wrong.size, f"wrong picks in {wrong.size} rows, from row {wrong[0]} on"


def test_int8_indices():
    check_picks(np.int8)


def test_int32_indices():
    check_picks(np.int32)


if __name__ == "__main__":
    test_int8_indices()
