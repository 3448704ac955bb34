# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40101"
# tags = ["hang", "regression", "timing"]
# apis = ["jax.lax.dynamic_update_slice", "jax.numpy.ndarray.at.set"]
# marks = ["under loop"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.11.1"]
#
# [tool.jaxbugs.scenarios.test_one_element_a_step]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_one_element_a_step.known_failures]]
# when = "jax>=0.11.1 and jax<0.11.2 and backend==cpu"
# raises = "AssertionError"
# match = 'each step rewrites the buffer'
#
# [tool.jaxbugs.scenarios.test_128_elements_a_step]
# role = "control"
# ///
"""Setting one element of a buffer in a loop costs as much as rewriting the whole buffer.

Filling a long buffer therefore takes quadratic time and seems to hang. A step should cost the same
whatever the buffer's length. This depends on timing: rather than wait for a timeout, the test
compares the processor time of a few steps and of many on the same long buffer.
"""

import time

import jax
import numpy as np


def seconds(steps, width):
    def count(k, buffer):
        previous = jax.lax.dynamic_slice(buffer, ((k - 1) * width,), (width,))
        return jax.lax.dynamic_update_slice(buffer, previous + 1, (k * width,))

    zeros = jax.device_put(np.zeros(1_000_000, np.float32))
    fill = jax.jit(lambda buffer: jax.lax.fori_loop(1, steps, count, buffer)).lower(zeros).compile()
    start = time.process_time()
    got = np.asarray(fill(zeros))[: steps * width : width]
    elapsed = time.process_time() - start
    np.testing.assert_array_equal(got, np.arange(steps), err_msg="the loop counted wrongly")
    return elapsed


def check_cost(width):
    few, many = seconds(4, width), seconds(1000, width)
    assert many < 10 * few + 0.05, f"each step rewrites the buffer: {many:.3f} s, not {few:.3f} s"


def test_one_element_a_step():
    check_cost(width=1)


def test_128_elements_a_step():
    # Only updates of under 256 bytes are affected.
    check_cost(width=128)


if __name__ == "__main__":
    test_one_element_a_step()
