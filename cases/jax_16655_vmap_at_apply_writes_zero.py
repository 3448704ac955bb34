# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16655"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.ndarray.at.apply"]
# marks = ["under vmap"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/1b3da8575828"
# reported = ["jax==0.4.13"]
#
# [tool.jaxbugs.scenarios.test_vmapped]
# role = "bug"
# requires = "jax>=0.3.2"
#
# [[tool.jaxbugs.scenarios.test_vmapped.known_failures]]
# when = "jax<0.4.14"
# raises = "AssertionError"
# match = 'the middle elements are \[0\.0, 0\.0\], not'
#
# [tool.jaxbugs.scenarios.test_row_by_row]
# role = "control"
# requires = "jax>=0.3.2"
# ///
"""Under `vmap`, `x.at[i].apply(f)` writes zero in place of f(x[i]).

The batching rule of scatter drops the function. Squaring the middle element of each row should give
the same as it does one row at a time.
The fix is in the tag of jax 0.4.14. That release could not be installed, nor any before 0.4.18.
"""

import jax
import jax.numpy as jnp
import numpy as np

TABLE = np.float32([[1, 2, 3], [4, 5, 6]])


def square_middle(row):
    return row.at[1].apply(jnp.square)


def check_squared(rows):
    middle = np.asarray(rows)[:, 1].tolist()
    assert middle == [4, 25], f"the middle elements are {middle}, not [4, 25]"


def test_vmapped():
    check_squared(jax.vmap(square_middle)(TABLE))


def test_row_by_row():
    check_squared([square_middle(jnp.asarray(row)) for row in TABLE])


if __name__ == "__main__":
    test_vmapped()
