# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-08-20T15:55:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/30009"
# tags = ["memory", "regression"]
# apis = ["jax.jit"]
# marks = ["under jit", "argument 1"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/30009"
# reported = ["jax==0.7.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jitted_inner_function]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_jitted_inner_function.known_failures]]
# when = "jax>=0.7.0,<0.7.1"
# raises = "AssertionError"
# match = 'each fit leaves [1-9]\d* arrays alive'
#
# [tool.jaxbugs.scenarios.test_plain_inner_function]
# role = "control"
# ///
"""An array that a jitted function closes over is never freed once another has called that function.

A new cache of abstract evaluations held the inner function's jaxpr, and with it the constants.
They should go when the functions do.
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


def check_freed(residuals):
    def fit():
        data = jax.device_put(np.arange(1000, dtype=np.float32))
        jax.jit(lambda level: residuals(data, level).var())(1.0).block_until_ready()

    left = arrays_left_by(fit)
    assert left == 0, f"each fit leaves {left} arrays alive, not 0"


def test_jitted_inner_function():
    check_freed(lambda data, level: jax.jit(lambda level: data - level)(level))


def test_plain_inner_function():
    check_freed(lambda data, level: data - level)


if __name__ == "__main__":
    test_jitted_inner_function()
