# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-14T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/1044"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.ConvTranspose3d"]
# marks = ["argument dtype"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/811c5729b337"
# reported = ["jax==0.6.2", "equinox==0.13.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_three_dimensions]
# role = "bug"
# requires = "equinox>=0.11.4"
#
# [[tool.jaxbugs.scenarios.test_three_dimensions.known_failures]]
# when = "equinox<0.13.1"
# raises = "AssertionError"
# match = 'the weights are float32, not bfloat16'
#
# [tool.jaxbugs.scenarios.test_two_dimensions]
# role = "control"
# requires = "equinox>=0.11.4"
# ///
"""`ConvTranspose3d` ignores its `dtype`, and has float32 weights."""

import equinox as eqx
import jax
import jax.numpy as jnp


def check_dtype(layer):
    got = layer.weight.dtype
    assert got == jnp.bfloat16, f"the weights are {got}, not bfloat16"


def test_three_dimensions():
    check_dtype(eqx.nn.ConvTranspose3d(1, 1, 1, dtype=jnp.bfloat16, key=jax.random.PRNGKey(0)))


def test_two_dimensions():
    check_dtype(eqx.nn.ConvTranspose2d(1, 1, 1, dtype=jnp.bfloat16, key=jax.random.PRNGKey(0)))


if __name__ == "__main__":
    test_three_dimensions()
