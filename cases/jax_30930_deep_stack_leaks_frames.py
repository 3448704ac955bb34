# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-08-20T15:55:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/30930"
# tags = ["memory", "regression"]
# apis = ["jax.jit"]
# marks = ["uses setrecursionlimit"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a56a38ba8922"
# reported = ["jax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_600_calls_deep]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_600_calls_deep.known_failures]]
# when = "jax>=0.6.2,<0.7.1"
# raises = "AssertionError"
# match = 'each descent leaves [1-9]\d* arrays alive'
#
# [tool.jaxbugs.scenarios.test_100_calls_deep]
# role = "control"
# ///
"""Calling JAX from a very deep Python stack leaks the local variables of the outer calls.

jaxlib records a limited number of frames for each array, and kept a reference to the frame at which
it stopped. The arrays of a function should be freed when it returns.
"""

import gc
import sys

import jax
import numpy as np

sys.setrecursionlimit(2000)
double = jax.jit(lambda x: 2 * x)


def arrays_left_by(step):
    counts = []
    for _ in range(2):  # The first call fills caches.
        step()
        gc.collect()
        counts.append(len(jax.live_arrays()))
    return counts[1] - counts[0]


def descend(depth):
    return descend(depth - 1) if depth else double(np.float32(1))


def check_freed(depth):
    def step():
        table = jax.device_put(np.ones(1000, np.float32))
        return table * descend(depth)

    left = arrays_left_by(step)
    assert left == 0, f"each descent leaves {left} arrays alive, not 0"


def test_600_calls_deep():
    check_freed(600)


def test_100_calls_deep():
    check_freed(100)


if __name__ == "__main__":
    test_600_calls_deep()
