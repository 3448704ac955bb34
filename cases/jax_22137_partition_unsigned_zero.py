# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-07-30T00:25:44Z"
#
# [tool.jaxbugs]
# tags = ["silent-wrong"]
# apis = ["jax.numpy.partition", "jax.numpy.argpartition"]
# marks = ["dtype uint8 or uint16 or uint32 or uint64"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/22288"
# issue = "https://github.com/jax-ml/jax/issues/22137"
# reported = ["jax==0.4.30"]
#
# [tool.jaxbugs.scenarios.test_unsigned]
# role = "bug"
# known_failures = [
#   { when = "jax<0.4.31", raises = "AssertionError", match = 'the middle element is.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_signed]
# role = "control"
# ///
"""`jnp.partition` takes 0 for the largest value of an unsigned array.

It finds the smallest values by negating the array, and only 0 does not wrap around. The element at
`kth` should be the one that a sort puts there.
"""

import jax.numpy as jnp
import numpy as np


def check_median(dtype):
    counts = np.array([9, 0, 4, 7, 2], dtype)
    got, expected = int(jnp.partition(counts, 2)[2]), np.sort(counts)[2]
    assert got == expected, f"the middle element is {got}, not {expected}"


def test_unsigned():
    check_median(np.uint8)


def test_signed():
    check_median(np.int8)


if __name__ == "__main__":
    test_unsigned()
