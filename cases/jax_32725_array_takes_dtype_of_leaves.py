# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/32725"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.array", "jax.numpy.asarray"]
# marks = ["uses __array__"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/23c7ae9b1c39"
# reported = ["jax==0.8.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_pytree]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.1", raises = "AssertionError", match = 'the values are \[0, 1\]' },
# ]
#
# [tool.jaxbugs.scenarios.test_plain_object]
# role = "control"
# ///
"""`jnp.array` of a pytree with `__array__` takes its dtype from the leaves.

So a quantised tensor that stores integers and presents floats is truncated to integers. The dtype
should be that of the array that the object presents, as in NumPy.
"""

import jax
import jax.numpy as jnp
import numpy as np


class Quarters:
    def __init__(self, counts):
        self.counts = counts

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.counts / np.float32(4), dtype)


class QuartersTree(Quarters):
    pass


jax.tree_util.register_pytree_node(
    QuartersTree, lambda q: ([q.counts], None), lambda _, leaves: QuartersTree(*leaves)
)


def check_values(kind):
    got = jnp.array(kind(np.int8([1, 6]))).tolist()
    assert got == [0.25, 1.5], f"the values are {got}"


def test_pytree():
    check_values(QuartersTree)


def test_plain_object():
    check_values(Quarters)


if __name__ == "__main__":
    test_pytree()
