# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-18T18:39:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/33689"
# tags = ["internal-exception", "gradient", "custom-derivative"]
# apis = ["jax.lax.stop_gradient"]
# marks = ["under grad", "uses custom_gradient or custom_vjp"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/33714"
# reported = ["jax==0.8.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_integer_output]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_integer_output.known_failures]]
# when = "jax>=0.4.34,<0.5.0"
# raises = "TracerArrayConversionError"
# match = 'int32\[2\]'
#
# [[tool.jaxbugs.scenarios.test_integer_output.known_failures]]
# when = "jax>=0.7.0,<0.8.2"
# raises = "TracerArrayConversionError"
# match = 'int32\[2\]'
#
# [tool.jaxbugs.scenarios.test_float_output]
# role = "control"
# ///
"""`stop_gradient` leaves a tracer on an integer output of a `custom_gradient` function.

Under `grad` alone, a value whose gradient is stopped should be a plain array that NumPy can read,
whatever its type.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_levels(dtype):
    @jax.custom_gradient
    def quantize(x):
        return (jnp.round(x), jnp.round(x).astype(dtype)), lambda cotangents: cotangents[0]

    def loss(x):
        rounded, levels = quantize(x)
        assert np.asarray(jax.lax.stop_gradient(levels)).tolist() == [1, 3]
        return rounded.sum()

    assert jax.grad(loss)(np.float32([1.2, 2.7])).tolist() == [1, 1]


def test_integer_output():
    check_levels(jnp.int32)


def test_float_output():
    check_levels(jnp.float32)


if __name__ == "__main__":
    test_integer_output()
