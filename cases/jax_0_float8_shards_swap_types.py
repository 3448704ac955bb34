# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-11-02T21:51:56Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/47a76df7ccc8"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.Array.addressable_data", "jax.Array.addressable_shards"]
# marks = ["uses float8_e4m3fn or float8_e5m2"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/47a76df7ccc8"
# reported = ["jax==0.4.19"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_float8]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_float8.known_failures]]
# when = "jax>=0.4.18,<0.4.20"
# raises = "AssertionError"
# match = 'float8_e4m3fn has the type float8_e5m2'
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "control"
# ///
"""The shards of a float8 array have the other float8 type.

The runtime numbered E4M3 and E5M2 in one order and the compiler in the other. A shard should have
the type and the values of the array that it is a part of.
"""

import jax.numpy as jnp
import numpy as np


def check_shard(dtype):
    weights = jnp.asarray(np.array([0.5, 1.0, 3.0], dtype))
    shard = weights.addressable_data(0)
    assert shard.dtype == dtype, f"a shard of {weights.dtype} has the type {shard.dtype}"
    assert np.asarray(shard).astype(float).tolist() == [0.5, 1.0, 3.0]


def test_float8():
    check_shard(jnp.float8_e4m3fn)


def test_bfloat16():
    check_shard(jnp.bfloat16)


if __name__ == "__main__":
    test_float8()
