# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/ca7b9db55171"
# tags = ["silent-wrong"]
# apis = ["jax.Array.view"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/ca7b9db55171"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_no_dtype]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_no_dtype.known_failures]]
# when = "jax<0.7.2"
# raises = "AssertionError"
# match = 'the view of int32 \[1, 2\] is float32'
#
# [tool.jaxbugs.scenarios.test_own_dtype]
# role = "control"
# ///
"""`x.view()` with no dtype reads the bits of an integer array as floats.

In NumPy such a view keeps the type and the values.
"""

import jax.numpy as jnp


def check_view(view):
    assert view.dtype == jnp.int32, f"the view of int32 [1, 2] is {view.dtype} {view}"
    assert view.tolist() == [1, 2]


def test_no_dtype():
    check_view(jnp.array([1, 2], jnp.int32).view())


def test_own_dtype():
    check_view(jnp.array([1, 2], jnp.int32).view(jnp.int32))


if __name__ == "__main__":
    test_no_dtype()
