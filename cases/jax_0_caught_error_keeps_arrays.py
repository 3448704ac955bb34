# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/commit/0a7cf2cba222"
# tags = ["memory"]
# apis = ["jax.jit"]
# marks = ["uses TypeError or XlaRuntimeError or JaxRuntimeError"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/0a7cf2cba222"
#
# [tool.jaxbugs.scenarios.test_error_through_jit]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_error_through_jit.known_failures]]
# when = "jax>=0.4.18,<0.8.1"
# raises = "AssertionError"
# match = 'the batch outlives the attempt'
#
# [tool.jaxbugs.scenarios.test_error_in_plain_python]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_collecting_garbage]
# role = "workaround"
# ///
"""After an error from a jitted function is caught, the caller's arrays stay in memory.

The code that shortens tracebacks tied the exception to its own frame, so only the garbage collector
could free the callers' variables, and it does not know how large arrays are. They should go when
the caller returns, as after any other exception.
"""

import gc
import weakref

import jax
import numpy as np

jax.config.update("jax_traceback_filtering", "auto")  # The default, which test runners change.


def reject(batch):
    raise TypeError(f"cannot use a batch of shape {batch.shape}")


def attempt(function):
    batch = jax.device_put(np.ones(1000, np.float32))
    try:
        function(batch)
    except TypeError:
        return weakref.ref(batch)


def check_freed(function, afterwards=lambda: None):
    gc.disable()  # Or it might run by chance.
    try:
        batch = attempt(function)
        afterwards()
        assert batch() is None, "the batch outlives the attempt that failed"
    finally:
        gc.enable()


def test_error_through_jit():
    check_freed(jax.jit(reject))


def test_error_in_plain_python():
    check_freed(reject)


def test_collecting_garbage():
    check_freed(jax.jit(reject), gc.collect)


if __name__ == "__main__":
    test_error_through_jit()
