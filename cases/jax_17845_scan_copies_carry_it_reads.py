# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-22T20:56:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/17845"
# tags = ["slowdown", "timing", "control-flow"]
# apis = ["jax.lax.dynamic_update_slice"]
# marks = ["under loop", "uses dynamic_slice"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
#
# [tool.jaxbugs.scenarios.test_old_element_returned]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_old_element_returned.known_failures]]
# when = "jax<0.12.2"
# raises = "AssertionError"
# match = 'a long queue costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_new_element_returned]
# role = "control"
# requires = "backend==cpu"
# ///
"""A `scan` that reads an element of its carry and overwrites a slice copies the carry each step.

The update should be made in place after the read, so that a step costs the same whatever the
carry's length. The test compares the processor time of as many steps on a long and a short carry.
"""

import time

import jax
import jax.numpy as jnp


def cost_ratio(suspect, usual, turns=5):
    seconds = {suspect: [], usual: []}
    for _ in range(turns + 1):
        for function, times in seconds.items():
            start = time.process_time()
            jax.block_until_ready(function())
            times.append(time.process_time() - start)
    # The first turn compiles. Other programs can only add time, so the least is the truest.
    return min(seconds[suspect][1:]) / max(min(seconds[usual][1:]), 1e-4)


def check_cost(read_first):
    def pop(queue, place):
        behind = jax.lax.dynamic_slice(queue, (place + 1,), (64,))
        moved = jax.lax.dynamic_update_slice(queue, behind, (place,))
        return moved, (queue if read_first else moved)[place]

    serve = jax.jit(lambda queue: jax.lax.scan(pop, queue, jnp.arange(10_000) % 100))
    long, short = jnp.ones(120_000), jnp.ones(200)
    ratio = cost_ratio(lambda: serve(long), lambda: serve(short), turns=2)
    assert ratio < 6, f"a long queue costs {ratio:.1f} times as much as a short one"


def test_old_element_returned():
    check_cost(read_first=True)


def test_new_element_returned():
    check_cost(read_first=False)


if __name__ == "__main__":
    test_old_element_returned()
