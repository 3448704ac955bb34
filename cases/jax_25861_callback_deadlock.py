# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-01-17T17:40:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25861"
# tags = ["hang", "regression", "flaky", "timing"]
# apis = ["jax.debug.callback"]
# marks = ["under loop"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.38"]
#
# [tool.jaxbugs.scenarios.test_jax_in_callback]
# role = "bug"
# timeout = 20
# repeat = 3
# known_failures = [
#   { when = "jax>=0.4.33 and jax<0.12.0 and backend==cpu", hangs = true },
# ]
#
# [tool.jaxbugs.scenarios.test_numpy_in_callback]
# role = "control"
# timeout = 20
#
# [tool.jaxbugs.scenarios.test_synchronous_dispatch]
# role = "workaround"
# requires = "jax>=0.4.27"
# timeout = 30
# ///
"""A callback that uses JAX deadlocks with asynchronous dispatch on the CPU.

The main thread queues operations on a loop's unfinished result until it has to wait. The loop's
callback then needs to run an operation too, and neither moves again. The program should finish.
Upstream's fix for the report (83457c115ae7) is in jax 0.5.1, but this program still hangs after it:
that fix was partial, or this is another deadlock.

This is a race, so it depends on timing; a pause in the callback lets the main thread get ahead.
On two cores it deadlocked in 20 of 20 runs on each of jax 0.5.3 and 0.9.2. Even at 86%, the lowest
rate that fits those runs, three clean runs in a row would be rarer than 1 in 300. Turning off
asynchronous dispatch helps here, but did not when the loop carried a million elements.
"""

import time

import jax
import jax.numpy as jnp
import numpy as np


def check_loop_finishes(asarray):
    def watch(step):
        time.sleep(0.01)
        return asarray(step) == 0

    def body(carry):
        step, total = carry
        jax.debug.callback(watch, step)
        return step + 1, total + 1

    @jax.jit
    def add_two(total):
        return jax.lax.while_loop(lambda carry: carry[0] < 2, body, (0, total))[1]

    # A loop whose input is ready may run on the main thread, so make it wait for a slow copy.
    slow_copy = jax.jit(lambda x, ones: x * jnp.sort(ones)[0])
    ones = jax.device_put(np.ones(50_000, np.float32))
    total = np.zeros(4096, np.float32)
    for _ in range(10):
        total = add_two(slow_copy(total, ones))
        for _ in range(38):
            total = total + 1
    np.testing.assert_array_equal(total, 400, err_msg="wrong total after the loops")


def test_jax_in_callback():
    check_loop_finishes(jnp.asarray)


def test_numpy_in_callback():
    check_loop_finishes(np.asarray)


def test_synchronous_dispatch():
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    check_loop_finishes(jnp.asarray)


if __name__ == "__main__":
    test_jax_in_callback()
