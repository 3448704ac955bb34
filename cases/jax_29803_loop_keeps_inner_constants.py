# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-07-22T20:30:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29803"
# tags = ["memory", "control-flow"]
# apis = ["jax.jit"]
# marks = ["under loop", "argument 1"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/29808"
# reported = ["jax==0.6.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jitted_step_in_a_loop]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_jitted_step_in_a_loop.known_failures]]
# when = "jax>=0.4.24,<0.7.1"
# raises = "AssertionError"
# match = 'each simulation leaves [1-9]\d* arrays alive'
#
# [tool.jaxbugs.scenarios.test_plain_step_in_a_loop]
# role = "control"
# ///
"""An array that a jitted function closes over is never freed once a loop has called that function.

The values in the cache of `close_jaxpr` referred to their own weak keys, and so kept the loop's
body and its constants. They should go when the functions do. The fix is in jax 0.7.0, but there
another cache keeps the same arrays (jax#30009).
"""

import gc

import jax
import numpy as np


def arrays_left_by(step):
    counts = []
    for _ in range(2):  # The first call fills caches.
        step()
        gc.collect()
        counts.append(len(jax.live_arrays()))
    return counts[1] - counts[0]


def check_freed(loop):
    def simulate():
        forcing = jax.device_put(np.arange(1000, dtype=np.float32))
        run = jax.jit(lambda start: loop(forcing, start))
        run(np.zeros(1000, np.float32)).block_until_ready()

    left = arrays_left_by(simulate)
    assert left == 0, f"each simulation leaves {left} arrays alive, not 0"


def test_jitted_step_in_a_loop():
    def loop(forcing, start):
        return jax.lax.fori_loop(0, 3, lambda _, x: jax.jit(lambda x: x + forcing)(x), start)

    check_freed(loop)


def test_plain_step_in_a_loop():
    check_freed(lambda forcing, start: jax.lax.fori_loop(0, 3, lambda _, x: x + forcing, start))


if __name__ == "__main__":
    test_jitted_step_in_a_loop()
