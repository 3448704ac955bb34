# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/33309"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.new_ref"]
# marks = ["uses vmap", "uses in_axes"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ce6f33d55bf8"
# reported = ["jax==0.8.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_ref]
# role = "bug"
# requires = "jax>=0.7.2"
# known_failures = [
#   { when = "jax>=0.8.0,<0.8.2", raises = "AssertionError", match = 'the rows read are \[\[' },
# ]
#
# [tool.jaxbugs.scenarios.test_array]
# role = "control"
# requires = "jax>=0.7.2"
# ///
"""`vmap` over a later axis of a ref transposes what is read from it with an integer index.

The batch axis of the result is taken to be the first, wherever it is. Reading from a ref should
give what reading from the array gives. With equal sizes, not even the shape shows the mistake.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_read(wrap):
    cube = np.arange(8, dtype=np.int32).reshape(2, 2, 2)
    got = jax.vmap(lambda table: table[1], in_axes=2)(wrap(jnp.asarray(cube))).tolist()
    assert got == cube[1].T.tolist(), f"the rows read are {got}"


def test_ref():
    check_read(jax.new_ref)


def test_array():
    check_read(lambda x: x)


if __name__ == "__main__":
    test_ref()
