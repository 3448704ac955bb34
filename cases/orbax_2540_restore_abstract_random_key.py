# /// script
# dependencies = ["jax", "numpy", "orbax-checkpoint"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
# constraint-dependencies = ["orbax-checkpoint==0.11.26"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google/orbax/issues/2540"
# tags = ["internal-exception"]
# apis = ["orbax.checkpoint.StandardCheckpointer"]
# marks = ["uses key", "uses ShapeDtypeStruct or eval_shape"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/orbax/commit/8767bfd138a0"
# reported = ["jax==0.8.0", "orbax-checkpoint==0.11.26"]
#
# [tool.jaxbugs.scenarios.test_typed_key]
# role = "bug"
# requires = "orbax-checkpoint>=0.11.12"
#
# [[tool.jaxbugs.scenarios.test_typed_key.known_failures]]
# when = "orbax-checkpoint>=0.11.27,<0.11.30"
# raises = "ValueError"
# match = 'Requested shape: \(\) is not compatible with the stored shape: \(.*,\)\.'
#
# [[tool.jaxbugs.scenarios.test_typed_key.known_failures]]
# when = "orbax-checkpoint<0.11.30"
# raises = "TypeError"
# match = "Cannot interpret 'key<fry>' as a data type"
#
# [tool.jaxbugs.scenarios.test_plain_array]
# role = "control"
# requires = "orbax-checkpoint>=0.11.12"
#
# [tool.jaxbugs.scenarios.test_key_data]
# role = "workaround"
# requires = "orbax-checkpoint>=0.11.12"
# ///
"""A checkpoint with a typed random key cannot be restored from its abstract state.

The key is saved, but the restore takes the dtype of the target for a NumPy dtype and fails. The key
should come back. A model with dropout has such a key. Saving `key_data` avoids the bug.
"""

import tempfile

import jax
import jax.numpy as jnp
import numpy as np
import orbax.checkpoint as ocp


def round_trip(leaf):
    target = jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=leaf.sharding)
    with tempfile.TemporaryDirectory() as folder, ocp.StandardCheckpointer() as checkpointer:
        checkpointer.save(f"{folder}/state", {"leaf": leaf})
        checkpointer.wait_until_finished()
        return checkpointer.restore(f"{folder}/state", {"leaf": target})["leaf"]


def test_typed_key():
    key = jax.random.key(7)
    assert round_trip(key) == key, "another key was restored"


def test_plain_array():
    assert np.array_equal(round_trip(jnp.arange(2)), [0, 1]), "another array was restored"


def test_key_data():
    key = jax.random.key(7)
    restored = jax.random.wrap_key_data(round_trip(jax.random.key_data(key)))
    assert restored == key, "another key was restored"


if __name__ == "__main__":
    test_typed_key()
