# /// script
# dependencies = ["jax[cpu]", "flax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-26T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google/flax/issues/4008"
# tags = ["silent-wrong", "attention"]
# apis = ["flax.linen.MultiHeadDotProductAttention", "flax.linen.MultiHeadAttention"]
# marks = ["argument force_fp32_for_softmax"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/google/flax/commit/9e6b8193eb2e"
# reported = ["jax==0.4.30", "flax==0.8.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_option_of_the_layer]
# role = "bug"
# requires = "flax>=0.8.3"
# known_failures = [
#   { when = "flax<0.8.5", raises = "AssertionError", match = 'the softmax ran in bfloat16' },
# ]
#
# [tool.jaxbugs.scenarios.test_layer_in_float32]
# role = "control"
# requires = "flax>=0.8.3"
#
# [tool.jaxbugs.scenarios.test_option_of_the_attention_function]
# role = "workaround"
# requires = "flax>=0.8.3,<0.8.5"  # Later, the layer's own option overrides it.
# ///
"""`MultiHeadDotProductAttention` ignores `force_fp32_for_softmax=True`.

The layer does not pass the option on, so a bfloat16 model still takes its softmax in bfloat16.
"""

import functools

import flax.linen as nn
import jax
import jax.numpy as jnp


def check_softmax(layer):
    def weights(x):
        variables = layer.init(jax.random.PRNGKey(0), x, sow_weights=True, mutable=True)
        return variables["intermediates"]["attention_weights"][0]

    dtype = jax.eval_shape(weights, jnp.ones((3, 4), jnp.bfloat16)).dtype
    assert dtype == jnp.float32, f"the softmax ran in {dtype}, not float32"


def test_option_of_the_layer():
    check_softmax(
        nn.MultiHeadDotProductAttention(1, dtype=jnp.bfloat16, force_fp32_for_softmax=True)
    )


def test_layer_in_float32():
    check_softmax(
        nn.MultiHeadDotProductAttention(1, dtype=jnp.float32, force_fp32_for_softmax=True)
    )


def test_option_of_the_attention_function():
    attention = functools.partial(nn.dot_product_attention, force_fp32_for_softmax=True)
    check_softmax(nn.MultiHeadDotProductAttention(1, dtype=jnp.bfloat16, attention_fn=attention))


if __name__ == "__main__":
    test_option_of_the_layer()
