# /// script
# dependencies = ["orbax-checkpoint", "jax"]
#
# [tool.jaxbugs.scenarios.test_round_trip]
# role = "control"
# ///
"""A tree of arrays, saved and restored."""

import tempfile

import jax
import numpy as np


def test_round_trip():
    import orbax.checkpoint as ocp

    weights = np.arange(4, dtype=np.float32)
    with tempfile.TemporaryDirectory() as folder:
        checkpointer = ocp.PyTreeCheckpointer()
        checkpointer.save(f"{folder}/step", {"layer": {"w": jax.device_put(weights)}, "step": 3})
        restored = checkpointer.restore(f"{folder}/step")
    np.testing.assert_array_equal(restored["layer"]["w"], weights)
    assert restored["step"] == 3


if __name__ == "__main__":
    test_round_trip()
