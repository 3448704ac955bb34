# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40150"
# tags = ["slowdown", "timing", "regression", "gradient", "control-flow"]
# apis = ["jax.lax.scan"]
# marks = ["under grad", "number > 1000"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# same_as = "jax_25190_scalar_loop_slow_on_cpu"
# reported = ["jax==0.11.1"]
#
# [tool.jaxbugs.scenarios.test_many_small_steps]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_many_small_steps.known_failures]]
# when = "jax>=0.4.32 and jax<0.12.0"
# raises = "AssertionError"
# match = 'the gradient costs [\d.]+ times as much'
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
"""On a CPU, the gradient of a `scan` that carries many scalars is a hundred times too slow.

The runtime that came in jax 0.4.32 dispatches each operation of each step. Small loops were later
compiled whole again, but the loops of a gradient were too large for that. It should cost a few
times as much as NumPy's `cumsum` of as many numbers. The test compares their processor times.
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
@jax.grad
def sensitivity(rates, rain):
    """Of the water in a row of tanks, each of which drains into the next."""

    def step(levels, fallen):
        flows = [rate * level for rate, level in zip(rates, levels)]
        return [x + new - out for x, new, out in zip(levels, [fallen, *flows], flows)], None

    return sum(jax.lax.scan(step, [rain[0]] * len(rates), rain)[0]).sum()


def check_cost(rain):
    rates = [jnp.full(rain.shape[1:], 1e-4)] * 16
    numbers = np.ones(16 * rain.size, np.float32)
    ratio = cost_ratio(lambda: sensitivity(rates, rain), numbers.cumsum, turns=3)
    assert ratio < 15, f"the gradient costs {ratio:.1f} times as much as a loop in C"


def test_many_small_steps():
    check_cost(jnp.ones(6000))


def test_few_large_steps():
    check_cost(jnp.ones((6, 1000)))


def test_old_runtime():
    test_many_small_steps()


if __name__ == "__main__":
    test_many_small_steps()
