# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31592"
# tags = ["internal-exception", "gradient"]
# apis = ["jax.lax.conv_general_dilated", "jax.lax.conv"]
# marks = ["under grad", "argument preferred_element_type"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/585f9f2b8a06"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_float32_accumulator]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_float32_accumulator.known_failures]]
# when = "jax<0.10.0"
# raises = "TypeError"
# match = 'lax\.conv_general_dilated requires arguments to have the same dtypes,'
#
# [tool.jaxbugs.scenarios.test_bfloat16_accumulator]
# role = "control"
# ///
"""The gradient of a bfloat16 convolution that accumulates in float32 raises a TypeError.

The backward pass convolves the float32 cotangent with a bfloat16 operand. The slope of the summed
output by each tap should be the sum of the samples that the tap meets.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_gradient(accumulator):
    signal = np.array([[[1, 2, 4, 8]]], jnp.bfloat16)

    def total(taps):
        return jax.lax.conv(signal, taps, (1,), "VALID", preferred_element_type=accumulator).sum()

    got = jax.jit(jax.grad(total))(np.ones((1, 1, 2), jnp.bfloat16))
    np.testing.assert_array_equal(np.asarray(got, np.float32), [[[7, 14]]])


def test_float32_accumulator():
    check_gradient(jnp.float32)


def test_bfloat16_accumulator():
    check_gradient(jnp.bfloat16)


if __name__ == "__main__":
    test_float32_accumulator()
