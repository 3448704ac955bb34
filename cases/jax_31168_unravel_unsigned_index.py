# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/31168"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.unravel_index"]
# marks = ["dtype uint8 or uint16 or uint32 or uint64"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a192b7251553"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_unsigned]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_unsigned.known_failures]]
# when = "jax<0.7.2"
# raises = "AssertionError"
# match = 'index 7 is at \(0, 0\)'
#
# [tool.jaxbugs.scenarios.test_signed]
# role = "control"
# ///
"""`unravel_index` puts every unsigned index at the origin.

Its check for indices below the range compared with -1, which wraps around to the largest value.
"""

import jax.numpy as jnp
import numpy as np


def check_place(index):
    got = tuple(int(each) for each in jnp.unravel_index(index, (3, 4)))
    assert got == divmod(7, 4), f"index 7 is at {got}, not (1, 3)"


def test_unsigned():
    check_place(np.uint32(7))


def test_signed():
    check_place(np.int32(7))


if __name__ == "__main__":
    test_unsigned()
