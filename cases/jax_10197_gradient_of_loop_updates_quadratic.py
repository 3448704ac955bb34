# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-12-29T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/10197"
# tags = ["slowdown", "timing", "gradient", "control-flow"]
# apis = ["jax.numpy.ndarray.at.set"]
# marks = ["under loop", "under grad"]
# trigger = "ordinary"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_gradient]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_gradient.known_failures]]
# raises = "AssertionError"
# match = 'a long table costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_value]
# role = "control"
# requires = "backend==cpu"
# ///
"""The gradient of a loop that fills a table row by row from earlier rows takes quadratic time.

The loop updates the table in place, but each step of its gradient goes over the whole table. A step
should cost the same whatever the table's length. The test compares the processor time of as many
steps on a long table and on a short one.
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


@jax.jit
def total(table):
    def step(table, k):
        row = 1 + k % 9
        return table.at[row].set(table[row - 1] + 1), None

    return jax.lax.scan(step, table, jnp.arange(3000))[0][:10].sum()


def check_cost(function):
    long, short = jnp.ones((5000, 16)), jnp.ones((10, 16))
    ratio = cost_ratio(lambda: function(long), lambda: function(short), turns=3)
    assert ratio < 6, f"a long table costs {ratio:.1f} times as much as a short one"


def test_gradient():
    check_cost(jax.jit(jax.grad(total)))


def test_value():
    check_cost(total)


if __name__ == "__main__":
    test_gradient()
