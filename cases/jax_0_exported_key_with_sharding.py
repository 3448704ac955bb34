# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/a12e5d56e9f5"
# tags = ["internal-exception", "regression", "export", "sharding"]
# apis = ["jax.export.export"]
# marks = ["uses out_shardings", "uses key"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a12e5d56e9f5"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_typed_key]
# role = "bug"
# requires = "jax>=0.4.30"
#
# [[tool.jaxbugs.scenarios.test_typed_key.known_failures]]
# when = "jax>=0.7.0,<0.10.2"
# raises = "ValueError"
# match = 'sharding doesn.t match tensor rank'
#
# [tool.jaxbugs.scenarios.test_raw_key]
# role = "control"
# requires = "jax>=0.4.30"
# ///
"""An exported function that returns a typed random key with a sharding cannot be called.

The sharding was applied to the key's own shape, not to that of the integers that store it.
"""

import jax
import numpy as np
from jax import export
from jax.sharding import Mesh, NamedSharding, PartitionSpec


def check_key(make_key):
    everywhere = NamedSharding(Mesh(np.array(jax.devices()[:1]), ("data",)), PartitionSpec())
    shardings = {"in_shardings": everywhere, "out_shardings": everywhere}
    seed = np.int32(7)
    exported = export.export(jax.jit(make_key, **shardings))(seed)
    got = jax.jit(exported.call, **shardings)(seed)
    assert jax.random.key_data(got).tolist() == [0, 7]


def test_typed_key():
    check_key(jax.random.key)


def test_raw_key():
    check_key(jax.random.PRNGKey)


if __name__ == "__main__":
    test_typed_key()
