# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-19T18:23:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/27021"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.less", "jax.numpy.greater", "jax.numpy.less_equal", "jax.numpy.greater_equal"]
# marks = ["dtype uint32", "dtype int8 or int16 or int32", "number >= 2147483648"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.5.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_top_bit_set]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'an unsigned number is below zero:' },
# ]
#
# [tool.jaxbugs.scenarios.test_top_bit_clear]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_in_64_bit_mode]
# role = "workaround"
# ///
"""A uint32 of 2 ** 31 or more compares as less than an int32 zero.

Without 64-bit mode both are promoted to int32, where the large value wraps around. No unsigned
number is negative, and NumPy says so.
"""

import jax
import jax.numpy as jnp


def check_not_negative(value):
    assert not jnp.uint32(value) < jnp.int32(0), f"an unsigned number is below zero: {value}"


def test_top_bit_set():
    check_not_negative(3_000_000_000)


def test_top_bit_clear():
    check_not_negative(2_000_000_000)


def test_in_64_bit_mode():
    before = jax.config.jax_enable_x64
    jax.config.update("jax_enable_x64", True)
    try:
        check_not_negative(3_000_000_000)
    finally:
        jax.config.update("jax_enable_x64", before)


if __name__ == "__main__":
    test_top_bit_set()
