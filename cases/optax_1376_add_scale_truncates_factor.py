# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-15T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1376"
# tags = ["silent-wrong"]
# apis = [
#   "optax.tree.add_scale",
#   "optax.tree_utils.tree_add_scale",
#   "optax.tree_utils.tree_add_scalar_mul",
# ]
# marks = ["dtype int32 or int64"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1376"
# reported = ["jax==0.7.1", "optax==0.2.5"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_integer_tree]
# role = "bug"
# requires = "optax>=0.1.8"
# known_failures = [
#   { when = "optax<0.2.6", raises = "AssertionError", match = '1 \+ 0\.5 \* 4 is 1\.0, not 3' },
# ]
#
# [tool.jaxbugs.scenarios.test_float_tree]
# role = "control"
# requires = "optax>=0.1.8"
# ///
"""`tree_add_scale` rounds its factor to a whole number when the first tree holds integers.

It should compute `x + factor * y`. It was called `tree_add_scalar_mul` before optax 0.2.5.
"""

import jax.numpy as jnp
from optax import tree_utils

if not hasattr(tree_utils, "tree_add_scale"):
    tree_utils.tree_add_scale = tree_utils.tree_add_scalar_mul


def check(got):
    assert got == 3, f"1 + 0.5 * 4 is {got}, not 3"


def test_integer_tree():
    check(tree_utils.tree_add_scale(jnp.array(1, jnp.int32), 0.5, jnp.float32(4)))


def test_float_tree():
    check(tree_utils.tree_add_scale(jnp.array(1, jnp.float32), 0.5, jnp.float32(4)))


if __name__ == "__main__":
    test_integer_tree()
