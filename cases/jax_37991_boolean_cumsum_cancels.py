# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-05-20T14:51:30Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37991"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.cumsum", "jax.numpy.nancumsum"]
# marks = ["dtype bool", "argument dtype or 3"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/9d7ed1b0aa24"
# reported = ["jax==0.10.0"]
#
# [tool.jaxbugs.scenarios.test_opposite_signs]
# role = "bug"
# requires = "jax>=0.4.27"
#
# [[tool.jaxbugs.scenarios.test_opposite_signs.known_failures]]
# when = "jax<0.10.2"
# raises = "AssertionError"
# match = 'the flags are \[False, True, False\]'
#
# [tool.jaxbugs.scenarios.test_equal_signs]
# role = "control"
# requires = "jax>=0.4.27"
# ///
"""`cumsum` with `dtype=bool` adds the numbers before it casts them, so they can cancel.

NumPy casts first, which makes the result true from the first nonzero element on. The cast is
skipped for the builtin `bool`. Earlier reports are jax#28646 and jax#28669.
"""

import jax.numpy as jnp
import numpy as np


def check_flags(values):
    values = np.int32(values)
    got = jnp.cumsum(values, dtype=bool).tolist()
    assert got == np.cumsum(values, dtype=bool).tolist(), f"the flags are {got}"


def test_opposite_signs():
    check_flags([0, 3, -3])


def test_equal_signs():
    check_flags([0, 3, 3])


if __name__ == "__main__":
    test_opposite_signs()
