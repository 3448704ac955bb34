# /// script
# dependencies = ["jax[cpu]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-04T22:40:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/17784"
# tags = ["silent-wrong"]
# apis = ["jax.dlpack.from_dlpack"]
# marks = ["uses order or asfortranarray or transpose or permute or T"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.20"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_column_major]
# role = "bug"
# requires = "jax>=0.4.18 and backend==cpu"
#
# [[tool.jaxbugs.scenarios.test_column_major.known_failures]]
# when = "jax>=0.4.27,<0.4.35"
# raises = "AssertionError"
# match = 'Unexpected XLA layout override: \(XLA\)'
#
# [[tool.jaxbugs.scenarios.test_column_major.known_failures]]
# when = "jax<0.4.35"
# raises = "AssertionError"
# match = 'the sums of the rows are \['
#
# [tool.jaxbugs.scenarios.test_row_major]
# role = "control"
# requires = "jax>=0.4.18 and backend==cpu"
# ///
"""An array that `from_dlpack` imports in column-major order is computed with as if row-major.

The elements are then in the wrong places. The import should either be right or be refused. From
0.4.27 to 0.4.34 a layout assertion fails instead. An earlier report is jax#7657.
"""

import jax
import jax.dlpack
import numpy as np


def check_import(order):
    table = np.array([[1, 2, 3], [4, 5, 6]], np.int32, order=order)
    try:
        imported = jax.dlpack.from_dlpack(table)
    except RuntimeError as error:
        if order == "F" and "non-default layout" in str(error):
            return
        raise
    got = jax.jit(lambda x: x.sum(axis=1))(imported).tolist()
    assert got == [6, 15], f"the sums of the rows are {got}"


def test_column_major():
    check_import("F")


def test_row_major():
    check_import("C")


if __name__ == "__main__":
    test_column_major()
