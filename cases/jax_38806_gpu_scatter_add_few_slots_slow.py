# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38806"
# tags = ["timing", "regression", "gpu"]
# apis = ["jax.numpy.ndarray.at.add"]
# marks = ["under jit", "dtype float32"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_one_slot]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_many_slots]
# role = "control"
# ///
"""On a GPU, adding many float32 values into few slots is reported to be up to 2000 times slower.

XLA emits a loop of compare-and-swap where it had an atomic add (xla#46225). One slot should cost
about as much as 1024, as in jax 0.10.1. A downstream thread finds it gone in jax 0.11.1.
"""

import time

import jax
import jax.numpy as jnp
import numpy as np


def seconds_to_count(slots):
    places = np.random.default_rng(0).integers(slots, size=100_000, dtype=np.uint32)
    count = jax.jit(lambda places, ones: jnp.zeros(slots, jnp.float32).at[places].add(ones))
    arguments = jnp.asarray(places), jnp.ones(100_000, jnp.float32)
    want = np.bincount(places, minlength=slots)
    np.testing.assert_array_equal(count(*arguments), want, err_msg="wrong counts")
    seconds = []
    for _ in range(5):
        # The time on the clock, since a GPU's work is no processor time.
        start = time.perf_counter()
        count(*arguments).block_until_ready()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def check_cost(slots):
    ratio = seconds_to_count(slots) / seconds_to_count(1024)
    assert ratio < 50, f"fewer slots take {ratio:.0f} times as long"


def test_one_slot():
    check_cost(1)


def test_many_slots():
    check_cost(2048)


if __name__ == "__main__":
    test_one_slot()
