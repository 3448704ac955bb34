# /// script
# dependencies = ["jax[cpu]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/16732"
# tags = ["tracer-leak"]
# apis = ["jax.debug.breakpoint"]
# marks = ["under jit"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.4.13"]
#
# [tool.jaxbugs.scenarios.test_breakpoint]
# role = "bug"
# known_failures = [
#   { raises = "UnexpectedTracerError", match = 'float32\[3\] wrapped in a DynamicJaxprTracer' },
# ]
#
# [tool.jaxbugs.scenarios.test_debug_print]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_breakpoint_with_one_frame]
# role = "workaround"
# ///
"""`jax.debug.breakpoint` keeps a caller's tracer in the jit cache.

The breakpoint collects the local variables of every frame above it. If a caller is being traced,
its tracers become constants of the jitted function's cached trace, and the next eager call raises
UnexpectedTracerError. That call should return its ordinary value.
"""

import jax
import numpy as np


def check_call_after_tracing(debug):
    @jax.jit
    def guard(stop):
        # The branch is never taken, so no prompt opens.
        jax.lax.cond(stop, debug, lambda: None)

    def double(x):
        doubled = 2 * x
        guard(False)
        return doubled

    x = np.float32([1, 2, 3])
    jax.make_jaxpr(double)(x)
    np.testing.assert_array_equal(double(x), [2, 4, 6], err_msg="wrong value after tracing")


def test_breakpoint():
    check_call_after_tracing(lambda: jax.debug.breakpoint())


def test_debug_print():
    check_call_after_tracing(lambda: jax.debug.print("stopped"))


def test_breakpoint_with_one_frame():
    check_call_after_tracing(lambda: jax.debug.breakpoint(num_frames=1))


if __name__ == "__main__":
    test_breakpoint()
