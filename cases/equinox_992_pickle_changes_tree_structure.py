# /// script
# dependencies = ["jax", "equinox", "jaxtyping"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
# constraint-dependencies = ["equinox==0.11.12", "jaxtyping==0.2.38"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/992"
# tags = ["silent-wrong"]
# apis = ["equinox.Module"]
# marks = ["uses pickle or cloudpickle", "uses jaxtyping"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/4995b2bed015"
# reported = ["jax==0.5.3", "equinox==0.11.12", "jaxtyping==0.2.38"]
#
# [tool.jaxbugs.scenarios.test_rebuilt_module]
# role = "bug"
# requires = "jaxtyping>=0.2.38"  # The annotations of 0.2.34 cannot be pickled at all.
#
# [[tool.jaxbugs.scenarios.test_rebuilt_module.known_failures]]
# when = "equinox<0.12.2"
# raises = "AssertionError"
# match = 'the unpickled module has another tree structure'
#
# [tool.jaxbugs.scenarios.test_fresh_module]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_plain_annotation]
# role = "workaround"
# ///
"""A module with a jaxtyping annotation has another tree structure after `tree_map` and pickling.

Unflattening copies the class's annotations into the instance. They are pickled with it, come back
unequal, and count as structure. The copy should have the structure of the original.
"""

import pickle

import equinox as eqx
import jax
import numpy as np
from jaxtyping import Float


class Shaped(eqx.Module):
    weights: Float[np.ndarray, "2"]


class Plain(eqx.Module):
    weights: np.ndarray


def rebuilt(module):
    return jax.tree_util.tree_map(lambda leaf: leaf, module)


def check_structure(module):
    copy = pickle.loads(pickle.dumps(module))
    same = jax.tree_util.tree_structure(copy) == jax.tree_util.tree_structure(module)
    assert same, "the unpickled module has another tree structure"


def test_rebuilt_module():
    check_structure(rebuilt(Shaped(np.ones(2))))


def test_fresh_module():
    check_structure(Shaped(np.ones(2)))


def test_plain_annotation():
    check_structure(rebuilt(Plain(np.ones(2))))


if __name__ == "__main__":
    test_rebuilt_module()
