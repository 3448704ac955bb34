# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-03-18T23:25:59Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/41173"
# tags = ["slowdown", "timing", "regression"]
# apis = ["jax.numpy.transpose", "jax.numpy.tensordot"]
# marks = ["under jit", "argument axes >= 8"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.9.1"]
#
# [tool.jaxbugs.scenarios.test_ten_axes]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_ten_axes.known_failures]]
# when = "jax>=0.9.1 and jax<0.10.1"
# raises = "AssertionError"
# match = 'compiling costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_four_axes]
# role = "control"
# requires = "backend==cpu"
# ///
"""On a CPU, compiling a reshape and a transpose takes exponential time in the number of axes.

Contractions of tensor networks and simulations of qubits hang or run out of memory in XLA's
analysis of tiles. The test compares the processor time of compiling with that for three axes.
"""

import time

import jax
import jax.numpy as jnp
import numpy as np


def seconds_to_compile(reorder, axes):
    function = jax.jit(lambda state: reorder(state.reshape((2,) * axes)).reshape(4, -1))
    lowered = function.lower(np.ones((8, 2**axes // 8), np.float32))
    start = time.process_time()
    lowered.compile()
    return time.process_time() - start


def check_cost(reorder, axes):
    usual = min(seconds_to_compile(jnp.transpose, 3) for _ in range(2))
    ratio = seconds_to_compile(reorder, axes) / usual
    assert ratio < 8, f"compiling costs {ratio:.1f} times as much as for three axes"


def test_ten_axes():
    check_cost(jax.jit(lambda x: jnp.transpose(x, axes=(4, 6, 2, 7, 3, 5, 9, 0, 8, 1))), 10)


def test_four_axes():
    check_cost(jax.jit(lambda x: jnp.transpose(x, axes=(2, 0, 3, 1))), 4)


if __name__ == "__main__":
    test_ten_axes()
