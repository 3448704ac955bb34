# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-12-18T18:39:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/33476"
# tags = ["internal-exception"]
# apis = ["jax.numpy.take", "jax.numpy.take_along_axis"]
# marks = ["dtype key"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/1babe227f6a0"
# reported = ["jax==0.8.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_take]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_take.known_failures]]
# when = "jax<0.8.2"
# raises = "ValueError"
# match = 'Unsupported dtype for gather fill_value key<fry>'
#
# [tool.jaxbugs.scenarios.test_indexing]
# role = "control"
# ///
"""`take` from an array of typed PRNG keys raises, even with every index in bounds.

Its default mode needs a fill value, and keys have none. It should pick the keys as indexing does.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_pick(pick):
    keys, indices = jax.random.split(jax.random.key(1), 3), np.int32([2, 0])
    want = np.asarray(jax.random.key_data(keys))[indices]
    np.testing.assert_array_equal(jax.random.key_data(pick(keys, indices)), want)


def test_take():
    check_pick(lambda keys, indices: jnp.take(keys, indices, axis=0))


def test_indexing():
    check_pick(lambda keys, indices: keys[indices])


if __name__ == "__main__":
    test_take()
