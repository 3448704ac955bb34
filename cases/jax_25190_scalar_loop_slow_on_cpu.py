# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-10-22T20:56:34Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25190"
# tags = ["slowdown", "timing", "regression", "control-flow"]
# apis = ["jax.lax.while_loop", "jax.lax.fori_loop", "jax.lax.scan"]
# marks = ["under jit", "number > 10000"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.4.33"]
#
# [tool.jaxbugs.scenarios.test_many_small_steps]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_many_small_steps.known_failures]]
# when = "jax>=0.4.32 and jax<0.5.3"
# raises = "AssertionError"
# match = 'the loop costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_few_large_steps]
# role = "control"
# requires = "backend==cpu"
#
# [tool.jaxbugs.scenarios.test_old_runtime]
# role = "workaround"
# requires = "backend==cpu and jax>=0.4.32 and jax<0.7"
# env = { XLA_FLAGS = "--xla_cpu_use_thunk_runtime=false" }
# ///
"""With the CPU runtime that came in jax 0.4.32, loops of small steps are tens of times slower.

The old runtime compiled a whole loop to machine code; the new one dispatched each operation of each
step. The loop should cost about as much as NumPy's `cumsum` of as many numbers, which is a plain
loop in C. The test compares their processor times.
"""

import time

import jax
import jax.numpy as jnp
import numpy as np


def cost_ratio(suspect, usual, turns=5):
    seconds = {suspect: [], usual: []}
    for _ in range(turns + 1):
        for function, times in seconds.items():
            start = time.process_time()
            jax.block_until_ready(function())
            times.append(time.process_time() - start)
    # The first turn compiles. Other programs can only add time, so the least is the truest.
    return min(seconds[suspect][1:]) / max(min(seconds[usual][1:]), 1e-4)


@jax.jit
def smooth(signal):
    """Passes the signal through twelve low-pass filters in a row."""

    def step(k, levels):
        inputs = [signal[k], *levels[:-1]]
        return [level + (new - level) / 4 for level, new in zip(levels, inputs)]

    return jax.lax.fori_loop(0, len(signal), step, [signal[0]] * 12)


def check_cost(signal):
    numbers = np.ones(12 * signal.size, np.float32)
    ratio = cost_ratio(lambda: smooth(signal), numbers.cumsum)
    assert ratio < 4, f"the loop costs {ratio:.1f} times as much as one in C"


def test_many_small_steps():
    check_cost(jnp.ones(40_000))


def test_few_large_steps():
    check_cost(jnp.ones((40, 1000)))


def test_old_runtime():
    test_many_small_steps()


if __name__ == "__main__":
    test_many_small_steps()
