# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-10-04T14:37:10Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/23708"
# tags = ["silent-wrong"]
# apis = ["jax.numpy.sort_complex"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/2834c135a346"
# reported = ["jax==0.4.33"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_matrix]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_matrix.known_failures]]
# when = "jax<0.4.34"
# raises = "AssertionError"
# match = 'the order is \[\[\(2\+0j\), 1j\]'
#
# [tool.jaxbugs.scenarios.test_vector]
# role = "control"
# ///
"""`sort_complex` sorts a matrix along its first axis.

NumPy sorts along the last, so each row should be put in order.
"""

import jax.numpy as jnp
import numpy as np


def check_order(roots):
    got, want = jnp.sort_complex(np.complex64(roots)).tolist(), np.sort_complex(roots).tolist()
    assert got == want, f"the order is {got}, not {want}"


def test_matrix():
    check_order([[4, 3j], [2, 1j]])


def test_vector():
    check_order([4, 3j, 2, 1j])


if __name__ == "__main__":
    test_matrix()
