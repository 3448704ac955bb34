# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-05T02:35:59Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/26888"
# tags = ["silent-wrong", "regression"]
# apis = ["jax.numpy.pad"]
# marks = ["argument constant_values != 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/7f05b74bca20"
# reported = ["jax==0.5.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_one_pair]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_one_pair.known_failures]]
# when = "jax>=0.4.36,<0.5.3"
# raises = "AssertionError"
# match = 'the last row is \[.*\] in \[\['
#
# [tool.jaxbugs.scenarios.test_pair_for_each_axis]
# role = "control"
# ///
"""`pad` with one pair of `constant_values` for several axes fills a corner with the wrong one.

It pads the start of all axes, and then the end of all. NumPy pads axis by axis, so the last axis
decides every corner.
"""

import jax.numpy as jnp
import numpy as np


def check_pad(values):
    image = np.int32([[5]])
    got = jnp.pad(image, 1, constant_values=values).tolist()
    want = np.pad(image, 1, constant_values=values).tolist()
    assert got == want, f"the last row is {got[-1]} in {got}"


def test_one_pair():
    check_pad((1, 9))


def test_pair_for_each_axis():
    check_pad(((1, 9), (1, 9)))


if __name__ == "__main__":
    test_one_pair()
