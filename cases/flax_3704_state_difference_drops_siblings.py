# /// script
# dependencies = ["jax[cpu]", "flax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-03-14T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/3704"
# tags = ["silent-wrong"]
# apis = ["flax.experimental.nnx.State"]
# marks = ["uses State"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/3704"
# reported = ["jax==0.4.25", "flax==0.8.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_inside_a_layer]
# role = "bug"
# requires = "flax>=0.8.0,<0.8.3"
# known_failures = [
#   { when = "flax<0.8.2", raises = "AssertionError", match = 'what is left is \[\], not' },
# ]
#
# [tool.jaxbugs.scenarios.test_at_the_top]
# role = "control"
# requires = "flax>=0.8.0,<0.8.3"
# ///
"""Subtracting one nnx `State` from another drops a whole layer for one shared variable.

Only the names at the top are compared. Taking a layer's bias away should leave its kernel.
Later releases, whose `State` has other leaves, are skipped.
"""

import jax
from flax.experimental import nnx


def check_left(state):
    got = jax.tree_util.tree_leaves(state)
    assert got == [2.0], f"what is left is {got}, not [2.0]"


def test_inside_a_layer():
    whole = nnx.State({"layer": {"kernel": nnx.Param(2.0), "bias": nnx.Param(1.0)}})
    check_left(whole - nnx.State({"layer": {"bias": nnx.Param(1.0)}}))


def test_at_the_top():
    whole = nnx.State({"kernel": nnx.Param(2.0), "bias": nnx.Param(1.0)})
    check_left(whole - nnx.State({"bias": nnx.Param(1.0)}))


if __name__ == "__main__":
    test_inside_a_layer()
