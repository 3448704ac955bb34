# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/22806"
# tags = ["spurious-error"]
# apis = ["jax.numpy.nonzero", "jax.experimental.checkify.index_checks"]
# marks = ["under checkify", "argument size"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.31"]
#
# [tool.jaxbugs.scenarios.test_exact_size]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_exact_size.known_failures]]
# when = "jax<0.12.0"
# raises = "JaxRuntimeError"
# match = 'out-of-bounds indexing for array of shape \(2,\)'
#
# [tool.jaxbugs.scenarios.test_size_with_room_to_spare]
# role = "control"
# ///
"""Checkify reports an out-of-bounds index in a correct call of `jnp.nonzero`.

When `size` equals the number of true entries, an internal scatter drops an update on purpose, and
the index checks flag it. There should be no error, and the indices should be NumPy's.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental import checkify

MASK = np.array([False, True, False, True, False])


def check_nonzero(size):
    checked = checkify.checkify(lambda m: jnp.nonzero(m, size=size), errors=checkify.index_checks)
    error, (got,) = jax.jit(checked)(MASK)
    error.throw()
    np.testing.assert_array_equal(got[:2], np.flatnonzero(MASK), err_msg="wrong nonzero indices")


def test_exact_size():
    check_nonzero(size=2)


def test_size_with_room_to_spare():
    check_nonzero(size=3)


if __name__ == "__main__":
    test_exact_size()
