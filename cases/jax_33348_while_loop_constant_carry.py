# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/33348"
# tags = ["crash", "regression"]
# apis = ["jax.lax.while_loop"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.8.0"]
#
# [tool.jaxbugs.scenarios.test_with_unused_inner_loop]
# role = "bug"
# known_failures = [
#   { when = "jax>=0.4.29 and jax<0.8.1", signal = "SIGSEGV" },
# ]
#
# [tool.jaxbugs.scenarios.test_without_inner_loop]
# role = "control"
# ///
"""Compiling a `while_loop` that never runs, with an unused loop inside it, ends in SIGSEGV.

The carry starts at the constant that the condition compares it with, and the body holds an inner
loop whose result is unused. The loop should run zero times and return its initial value.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_idle_loop(inner_loop):
    def clear(state):
        if inner_loop:
            jax.lax.fori_loop(0, 5, lambda _, value: value, 0)
        return jnp.zeros_like(state)

    def settle():
        rest = jnp.asarray(np.zeros(3, np.int32))
        return jax.lax.while_loop(lambda state: (state != rest).any(), clear, rest)

    np.testing.assert_array_equal(jax.jit(settle)(), [0, 0, 0], err_msg="the carry was changed")


def test_with_unused_inner_loop():
    check_idle_loop(inner_loop=True)


def test_without_inner_loop():
    check_idle_loop(inner_loop=False)


if __name__ == "__main__":
    test_with_unused_inner_loop()
