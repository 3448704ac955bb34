# /// script
# dependencies = ["chex", "jax"]
#
# [tool.jaxbugs.scenarios.test_assertions]
# role = "control"
# ///
"""A dataclass through jit, with assertions on its shape and its values."""

import jax
import numpy as np


def test_assertions():
    import chex

    @chex.dataclass
    class State:
        position: chex.Array

    @jax.jit
    def double(state):
        chex.assert_shape(state.position, (2,))
        return state.replace(position=2 * state.position)

    got = double(State(position=np.ones(2, np.float32)))
    chex.assert_trees_all_close(got, State(position=np.full(2, 2, np.float32)))
    np.testing.assert_array_equal(got.position, [2, 2])


if __name__ == "__main__":
    test_assertions()
