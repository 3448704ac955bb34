# /// script
# dependencies = ["jax"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/22501"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.indices"]
# marks = ["with 64-bit mode"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/991187aaa81b"
# reported = ["jax==0.4.30"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_indices]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_indices.known_failures]]
# when = "jax<0.4.31"
# raises = "AssertionError"
# match = 'scale to \[0, 2000000000, -294967296\]'
#
# [tool.jaxbugs.scenarios.test_arange]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_indices_with_dtype]
# role = "workaround"
# ///
"""`indices` returns int32 even in 64-bit mode, so arithmetic on its result overflows.

Like `arange`, it should use the default integer type, in which 2 times two billion fits.
"""

import jax
import jax.numpy as jnp

jax.config.update("jax_enable_x64", True)

STEP = 2_000_000_000


def check_scaled(positions):
    got, expected = (positions * STEP).ravel().tolist(), [0, STEP, 2 * STEP]
    assert got == expected, f"the {positions.dtype} positions scale to {got}, not {expected}"


def test_indices():
    check_scaled(jnp.indices((3,)))


def test_arange():
    check_scaled(jnp.arange(3))


def test_indices_with_dtype():
    check_scaled(jnp.indices((3,), dtype=jnp.int64))


if __name__ == "__main__":
    test_indices()
