# /// script
# dependencies = ["jax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-05-21T18:10:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31396"
# tags = ["silent-wrong"]
# apis = ["jax.Array.__getitem__"]
# marks = ["dtype int8 or uint8 or int16 or uint16 in 2", "number in 2 > 127"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/32460"
# reported = ["jax==0.6.0"]
#
# [tool.jaxbugs.scenarios.test_int8_column]
# role = "bug"
# known_failures = [
#   { when = "jax<0.8.1", raises = "AssertionError", match = 'indexing read row \d+, not row 300' },
# ]
#
# [tool.jaxbugs.scenarios.test_int32_column]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_row_as_int32_array]
# role = "workaround"
# ///
"""`table[300, column]` reads the wrong row when `column` is an int8 scalar.

The indices are promoted to a common type, so the Python integer wraps around in 8 bits. The type
of one index should not change what another selects.
"""

import jax.numpy as jnp
import numpy as np

ROW_NUMBERS = np.repeat(np.arange(400, dtype=np.int32)[:, None], 2, axis=1)


def check_row(row, column_dtype):
    got = int(jnp.asarray(ROW_NUMBERS)[row, jnp.array(1, column_dtype)])
    assert got == 300, f"indexing read row {got}, not row 300"


def test_int8_column():
    check_row(300, np.int8)


def test_int32_column():
    check_row(300, np.int32)


def test_row_as_int32_array():
    check_row(jnp.array(300, np.int32), np.int8)


if __name__ == "__main__":
    test_int8_column()
