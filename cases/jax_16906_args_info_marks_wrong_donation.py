# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16906"
# tags = ["silent-wrong", "donation"]
# apis = ["jax.jit"]
# marks = ["argument donate_argnums", "uses args_info"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/3929a63a74c6"
# reported = ["jax==0.4.13"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_two_leaves_before_it]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_two_leaves_before_it.known_failures]]
# when = "jax<0.4.15"
# raises = "AssertionError"
# match = 'donated is \[False, True, False\]'
#
# [tool.jaxbugs.scenarios.test_one_leaf_before_it]
# role = "control"
# ///
"""`args_info` of a lowered function marks the wrong arrays as donated if an argument is a pytree.

The places in `donate_argnums` were counted among the leaves, not among the arguments.
"""

import jax
import numpy as np


def check_donated(weights):
    update = jax.jit(lambda weights, state: state + sum(weights), donate_argnums=1)
    infos = jax.tree_util.tree_leaves(update.lower(weights, np.float32(0)).args_info)
    got, want = [info.donated for info in infos], [False] * len(weights) + [True]
    assert got == want, f"donated is {got}, not {want}"


def test_two_leaves_before_it():
    check_donated([np.float32(1), np.float32(2)])


def test_one_leaf_before_it():
    check_donated([np.float32(1)])


if __name__ == "__main__":
    test_two_leaves_before_it()
