# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31319"
# tags = ["slowdown"]
# apis = ["jax.pure_callback"]
# marks = ["under jit"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/31341"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_with_a_callback]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_with_a_callback.known_failures]]
# when = "jax>=0.4.18,<0.7.2"
# raises = "AssertionError"
# match = 'a cached call runs \d+ Python functions'
#
# [tool.jaxbugs.scenarios.test_without_a_callback]
# role = "control"
# ///
"""A jitted function that holds a `pure_callback` takes the slow Python path on every call.

Later calls should be dispatched in C++, as those of other functions are. The test counts the Python
functions that a call runs. Its callback is in a branch that is not taken, so it adds none.
"""

import collections
import sys

import jax
import jax.numpy as jnp
import numpy as np


def python_calls(function):
    events = collections.Counter()
    sys.setprofile(lambda frame, event, argument: events.update([event]))
    try:
        function()
    finally:
        sys.setprofile(None)
    return events["call"]


def check_dispatch(repair):
    mended = jax.jit(lambda x: jax.lax.cond(x.min() < 0, repair, lambda x: x, x))
    x = jnp.ones(3)
    for _ in range(2):
        mended(x)
    calls = python_calls(lambda: mended(x))
    assert calls < 20, f"a cached call runs {calls} Python functions, not one or two"


def test_with_a_callback():
    result = jax.ShapeDtypeStruct((3,), np.float32)
    check_dispatch(lambda x: jax.pure_callback(np.abs, result, x))


def test_without_a_callback():
    check_dispatch(jnp.abs)


if __name__ == "__main__":
    test_with_a_callback()
