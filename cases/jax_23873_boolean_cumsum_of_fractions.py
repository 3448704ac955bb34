# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/23873"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.cumsum", "jax.numpy.cumulative_sum"]
# marks = ["argument dtype or 3", "dtype bool or bool_"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/562e9e8dff57"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_fractions]
# role = "bug"
# requires = "jax>=0.4.27"
#
# [[tool.jaxbugs.scenarios.test_fractions.known_failures]]
# when = "jax<0.4.34"
# raises = "AssertionError"
# match = 'the flags are \[False, False, False\]'
#
# [tool.jaxbugs.scenarios.test_whole_numbers]
# role = "control"
# requires = "jax>=0.4.27"
# ///
"""`cumsum` with a boolean `dtype` takes fractions for zero.

The input was cast to integers, so 0.5 became false. NumPy counts each nonzero number as true.
"""

import jax.numpy as jnp
import numpy as np


def check_flags(rainfall):
    rainfall = np.float32(rainfall)
    got = jnp.cumsum(rainfall, dtype=np.bool_).tolist()
    want = np.cumsum(rainfall, dtype=np.bool_).tolist()
    assert got == want, f"the flags are {got}, not {want}"


def test_fractions():
    check_flags([0, 0.5, 0.25])


def test_whole_numbers():
    check_flags([0, 5, 25])


if __name__ == "__main__":
    test_fractions()
