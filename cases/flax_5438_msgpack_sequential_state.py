# /// script
# dependencies = ["jax", "flax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/issues/5438"
# tags = ["internal-exception"]
# apis = ["flax.serialization.msgpack_restore"]
# marks = ["uses Sequential or List"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google/flax/pull/5446"
# reported = ["jax==0.11.0", "flax==0.12.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_sequential]
# role = "bug"
# requires = "flax>=0.10.0 and jax<0.12.2"
# known_failures = [
#   { when = "flax<0.12.8", raises = "ValueError", match = 'int is not allowed for map key' },
# ]
#
# [tool.jaxbugs.scenarios.test_single_layer]
# role = "control"
# requires = "flax>=0.10.0 and jax<0.12.2"
#
# [tool.jaxbugs.scenarios.test_to_bytes]
# role = "workaround"
# requires = "flax>=0.10.0 and jax<0.12.2"
# ///
"""The state of an `nnx.Sequential` can be written with msgpack, but not read back.

Its layers are numbered by integers, which the writer takes as keys and the reader refuses.

`flax.nnx` 0.12.12 cannot be imported on jax 0.12.2, so the case is skipped from there on.
"""

import numpy as np
from flax import nnx, serialization


class Scale(nnx.Module):
    def __init__(self):
        self.factor = nnx.Param(np.float32(3))


def check(got):
    assert got["factor"] == 3, f"the restored factor is {got['factor']}, not 3"


def test_sequential():
    saved = serialization.msgpack_serialize(nnx.state(nnx.Sequential(Scale())).to_pure_dict())
    check(serialization.msgpack_restore(saved)["layers"][0])


def test_single_layer():
    saved = serialization.msgpack_serialize(nnx.state(Scale()).to_pure_dict())
    check(serialization.msgpack_restore(saved))


def test_to_bytes():
    state = nnx.state(nnx.Sequential(Scale())).to_pure_dict()
    check(serialization.from_bytes(state, serialization.to_bytes(state))["layers"][0])


if __name__ == "__main__":
    test_sequential()
