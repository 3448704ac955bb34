# /// script
# dependencies = ["jax[cpu]", "flax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-09-25T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/pull/3365"
# tags = ["silent-wrong"]
# apis = ["flax.linen.Module.unbind"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/3365"
# reported = ["jax==0.4.18", "flax==0.7.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bound_as_usual]
# role = "bug"
# requires = "flax>=0.7.2"
#
# [[tool.jaxbugs.scenarios.test_bound_as_usual.known_failures]]
# when = "flax<0.7.5"
# raises = "AssertionError"
# match = 'came back as a FrozenDict'
#
# [tool.jaxbugs.scenarios.test_bound_as_mutable]
# role = "control"
# requires = "flax>=0.7.2"
# ///
"""`unbind` gives back other variables than were bound: each collection becomes a `FrozenDict`.

The tree then no longer fits the optimiser's state or a checkpoint of the original.
"""

import flax.linen as nn
import jax
import numpy as np

VARIABLES = {"params": {"kernel": np.ones((1, 1)), "bias": np.ones(1)}}


def check_same_tree(bound):
    _, got = bound.unbind()
    is_same = jax.tree_util.tree_structure(got) == jax.tree_util.tree_structure(VARIABLES)
    assert is_same, f"a dict came back as a {type(got['params']).__name__}"


def test_bound_as_usual():
    check_same_tree(nn.Dense(1).bind(VARIABLES))


def test_bound_as_mutable():
    check_same_tree(nn.Dense(1).bind(VARIABLES, mutable=True))


if __name__ == "__main__":
    test_bound_as_usual()
