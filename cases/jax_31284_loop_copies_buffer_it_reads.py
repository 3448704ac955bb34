# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31284"
# tags = ["slowdown", "timing", "regression", "control-flow"]
# apis = ["jax.numpy.ndarray.at.set"]
# marks = ["under loop", "uses randint"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.7.1"]
#
# [tool.jaxbugs.scenarios.test_random_source]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_random_source.known_failures]]
# when = "jax>=0.7.1 and jax<0.7.2"
# raises = "AssertionError"
# match = 'a long buffer costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_computed_source]
# role = "control"
# requires = "backend==cpu"
# ///
"""A loop that copies a randomly chosen element of a buffer to another place takes quadratic time.

XLA copied the whole buffer in each step. A step should cost the same whatever the buffer's length.
The test compares the processor time of as many steps on a long buffer and on a short one.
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


def draw(k):
    return jax.random.randint(jax.random.PRNGKey(k), (), 0, 10)


def check_cost(parent, steps):
    def step(k, genes):
        return genes.at[k % 3000].set(genes[parent(k)])

    inherit = jax.jit(lambda genes: jax.lax.fori_loop(0, steps, step, genes))
    long, short = jnp.ones(300_000), jnp.ones(3000)
    ratio = cost_ratio(lambda: inherit(long), lambda: inherit(short), turns=2)
    assert ratio < 4, f"a long buffer costs {ratio:.1f} times as much as a short one"


def test_random_source():
    check_cost(draw, steps=3000)


def test_computed_source():
    # These steps are so cheap that it takes more to outweigh the copy of the input.
    check_cost(lambda k: 7 * k % 10, steps=1_000_000)


if __name__ == "__main__":
    test_random_source()
