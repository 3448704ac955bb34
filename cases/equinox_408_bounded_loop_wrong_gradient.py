# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.12"
#
# [tool.uv]
# exclude-newer = "2023-07-07T00:00:00Z"
# constraint-dependencies = ["equinox==0.10.7"]
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/408"
# tags = ["silent-wrong", "gradient", "regression", "control-flow"]
# apis = ["equinox.internal.while_loop"]
# marks = ["argument kind == 'bounded'"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/190a73ad6e36"
# reported = ["jax==0.4.13", "equinox==0.10.7"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_write_with_a_condition]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_write_with_a_condition.known_failures]]
# when = "equinox>=0.10.7,<0.10.8"
# raises = "AssertionError"
# match = 'the slope is 18\.0, not 6'
#
# [tool.jaxbugs.scenarios.test_write_of_a_masked_value]
# role = "control"
# ///
"""The bounded `while_loop` has a wrong gradient where a step should change nothing.

Equinox 0.10.7 takes every step's predicate for true, and was yanked for it. Of three steps only the
first saves v**2, so the slope of the saved values' sum should be 2 v.
"""

import equinox.internal as eqxi
import jax
import jax.numpy as jnp


def check_slope(write):
    def total(v):
        _, saved = eqxi.while_loop(
            lambda carry: carry[0] < 3,
            lambda carry: (carry[0] + 1, write(carry[1].at[carry[0]], v**2, carry[0] == 0)),
            (0, jnp.zeros(3)),
            max_steps=4,
            buffers=lambda carry: carry[1],
            kind="bounded",
            base=4,
        )
        return saved.sum()

    got = jax.jit(jax.grad(total))(3.0)
    assert got == 6, f"the slope is {got}, not 6"


def test_write_with_a_condition():
    check_slope(lambda place, value, keep: place.set(value, pred=keep))


def test_write_of_a_masked_value():
    check_slope(lambda place, value, keep: place.set(value * keep))


if __name__ == "__main__":
    test_write_with_a_condition()
