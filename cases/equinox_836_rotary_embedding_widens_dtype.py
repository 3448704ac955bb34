# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-10T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/836"
# tags = ["silent-wrong", "attention"]
# apis = ["equinox.nn.RotaryPositionalEmbedding"]
# marks = ["uses bfloat16 or float16"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/ffc098511d01"
# reported = ["jax==0.4.31", "equinox==0.11.5"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "bug"
# requires = "equinox>=0.11.4"
#
# [[tool.jaxbugs.scenarios.test_bfloat16.known_failures]]
# when = "equinox<0.11.6"
# raises = "AssertionError"
# match = 'bfloat16 queries came back as float32'
#
# [tool.jaxbugs.scenarios.test_float32]
# role = "control"
# requires = "equinox>=0.11.4"
# ///
"""`RotaryPositionalEmbedding` turns half-precision input into float32.

All that follows in the model is then computed in float32 too. The dtype should be kept.
"""

import equinox as eqx
import jax
import jax.numpy as jnp


def check_dtype(dtype):
    queries = jnp.ones((3, 4), dtype)
    got = jax.jit(lambda x: eqx.nn.RotaryPositionalEmbedding(4)(x))(queries).dtype
    assert got == queries.dtype, f"{queries.dtype} queries came back as {got}"


def test_bfloat16():
    check_dtype(jnp.bfloat16)


def test_float32():
    check_dtype(jnp.float32)


if __name__ == "__main__":
    test_bfloat16()
