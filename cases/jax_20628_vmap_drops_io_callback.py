# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-07T17:47:55Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/20628"
# tags = ["silent-wrong"]
# apis = ["jax.experimental.io_callback"]
# marks = ["under vmap"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/8037e7b08fa3"
# reported = ["jax==0.4.26"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_vmapped]
# role = "bug"
# requires = "jax>=0.4.2"
# known_failures = [
#   { when = "jax<0.4.27", raises = "AssertionError", match = 'the callback saw \[\], not' },
# ]
#
# [tool.jaxbugs.scenarios.test_looped]
# role = "control"
# requires = "jax>=0.4.2"
# ///
"""Under `vmap`, an `io_callback` whose result is unused is never called.

The batching rule turns it into a pure callback, which is then removed as dead code. An unordered
callback should run once for each element. This came up in the thread of a request for another
feature.
"""

import jax
import jax.experimental
import numpy as np


def check_calls(map_over):
    seen = []

    @jax.jit
    def record(x):
        jax.experimental.io_callback(lambda x: seen.append(float(x)), None, x)
        return x + 1

    jax.block_until_ready(map_over(record, np.float32([4, 5, 6])))
    jax.effects_barrier()
    assert sorted(seen) == [4, 5, 6], f"the callback saw {seen}, not 4, 5 and 6"


def test_vmapped():
    check_calls(lambda f, xs: jax.vmap(f)(xs))


def test_looped():
    check_calls(lambda f, xs: [f(x) for x in xs])


if __name__ == "__main__":
    test_vmapped()
