# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23555"
# tags = ["tracer-leak"]
# apis = ["jax.debug.breakpoint"]
# marks = ["under vmap"]
# trigger = "ordinary"
# upstream = "open"
# same_as = "jax_16732_breakpoint_captures_caller"
# reported = ["jax==0.4.31"]
#
# [tool.jaxbugs.scenarios.test_breakpoint_as_branch]
# role = "bug"
# known_failures = [
#   { raises = "UnexpectedTracerError", match = 'wrapped in a BatchTracer' },
# ]
#
# [tool.jaxbugs.scenarios.test_debug_print_as_branch]
# role = "control"
# ///
"""`jax.debug.breakpoint` as a branch of `lax.cond` leaks a vmap tracer.

The branch's trace is cached along with the batch tracer that the breakpoint found on the stack, so
a second call raises UnexpectedTracerError. Both calls should return the elementwise result.
"""

import jax
import numpy as np


def nothing():
    pass


def check_two_calls(branch):
    def increment(x, stop):
        jax.lax.cond(stop, branch, nothing)
        return x + 1

    batched = jax.vmap(increment, in_axes=(0, None))
    for _ in range(2):
        got = batched(np.float32([1, 2, 3]), False)  # False: no prompt opens
        np.testing.assert_array_equal(got, [2, 3, 4], err_msg="wrong value from the vmapped cond")


def test_breakpoint_as_branch():
    check_two_calls(jax.debug.breakpoint)


def test_debug_print_as_branch():
    check_two_calls(lambda: jax.debug.print("stopped"))


if __name__ == "__main__":
    test_breakpoint_as_branch()
