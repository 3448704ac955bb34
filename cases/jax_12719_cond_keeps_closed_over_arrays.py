# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/12719"
# tags = ["memory", "control-flow"]
# apis = ["jax.lax.cond"]
# marks = ["under jit"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/22610"
#
# [tool.jaxbugs.scenarios.test_chosen_by_cond]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_chosen_by_cond.known_failures]]
# when = "jax<0.4.31"
# raises = "AssertionError"
# match = 'each lookup leaves [1-9]\d* arrays alive'
#
# [tool.jaxbugs.scenarios.test_chosen_by_where]
# role = "control"
# ///
"""An array that a branch of `lax.cond` closes over is never freed.

A cache held the branch functions themselves, so a program that builds such a function for each
data set keeps every data set. They should go when the last function that uses them does.
"""

import gc

import jax
import jax.numpy as jnp
import numpy as np


def arrays_left_by(step):
    counts = []
    for _ in range(2):  # The first call fills caches.
        step()
        gc.collect()
        counts.append(len(jax.live_arrays()))
    return counts[1] - counts[0]


def check_freed(choose):
    def look_up():
        prices = jax.device_put(np.arange(1000, dtype=np.float32))
        price = jax.jit(lambda cheap: choose(cheap, lambda: prices.min(), lambda: prices.max()))
        price(True).block_until_ready()

    left = arrays_left_by(look_up)
    assert left == 0, f"each lookup leaves {left} arrays alive, not 0"


def test_chosen_by_cond():
    check_freed(jax.lax.cond)


def test_chosen_by_where():
    check_freed(lambda which, first, second: jnp.where(which, first(), second()))


if __name__ == "__main__":
    test_chosen_by_cond()
