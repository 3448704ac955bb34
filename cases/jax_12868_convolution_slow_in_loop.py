# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-12-29T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/12868"
# tags = ["slowdown", "timing", "control-flow"]
# apis = ["jax.lax.conv", "jax.lax.conv_general_dilated"]
# marks = ["under loop"]
# trigger = "ordinary"
# upstream = "open"
#
# [tool.jaxbugs.scenarios.test_channels_first]
# role = "bug"
# requires = "backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_channels_first.known_failures]]
# raises = "AssertionError"
# match = 'the loop costs [\d.]+ times as much'
#
# [tool.jaxbugs.scenarios.test_channels_last]
# role = "control"
# requires = "backend==cpu"
# ///
"""On a CPU, a convolution with channels first is tens of times slower in a loop than outside one.

That is the layout that `lax.conv` uses; with channels last there is no such cost. Two layers should
take as long in a `fori_loop` as written out. The test compares their processor times.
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


def check_cost(layout, signal, kernel):
    def layer(x, kernel):
        return jax.lax.conv_general_dilated(x, kernel, (1,), "SAME", dimension_numbers=layout)

    looped = jax.jit(lambda x, kernel: jax.lax.fori_loop(0, 2, lambda _, x: layer(x, kernel), x))
    written_out = jax.jit(lambda x, kernel: layer(layer(x, kernel), kernel))
    ratio = cost_ratio(lambda: looped(signal, kernel), lambda: written_out(signal, kernel), turns=3)
    assert ratio < 5, f"the loop costs {ratio:.1f} times as much as its steps written out"


def test_channels_first():
    check_cost(("NCW", "OIW", "NCW"), jnp.ones((1, 256, 256)), jnp.ones((256, 256, 3)))


def test_channels_last():
    check_cost(("NWC", "WIO", "NWC"), jnp.ones((1, 256, 256)), jnp.ones((3, 256, 256)))


if __name__ == "__main__":
    test_channels_first()
