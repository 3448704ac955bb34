# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38007"
# tags = ["silent-wrong"]
# apis = ["jax.random.geometric"]
# marks = ["dtype bfloat16 or float16"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/66cbb499c5aa"
# reported = ["jax==0.10.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_bfloat16]
# role = "bug"
# known_failures = [
#   { when = "jax<0.10.2", raises = "AssertionError", match = 'the longest wait is' },
# ]
#
# [tool.jaxbugs.scenarios.test_few_draws_in_float32]
# role = "control"
# ///
"""`random.geometric` now and then returns the largest integer.

It takes the logarithm of a uniform draw, which is exactly 0 once in 2 ** 7 if `p` is bfloat16, or
once in 2 ** 23 in float32. With p = 1/2, a wait of over 100 trials should never be seen.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_waits(dtype):
    waits = jax.random.geometric(jax.random.PRNGKey(3), np.array(0.5, dtype), (4000,))
    longest = np.asarray(waits).max()
    assert longest <= 100, f"the longest wait is {longest}"


def test_bfloat16():
    check_waits(jnp.bfloat16)


def test_few_draws_in_float32():
    check_waits(jnp.float32)


if __name__ == "__main__":
    test_bfloat16()
