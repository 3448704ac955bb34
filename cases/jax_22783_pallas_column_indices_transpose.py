# /// script
# dependencies = ["jax", "numpy", "absl-py"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/22783"
# tags = ["silent-wrong", "pallas"]
# apis = ["jax.experimental.pallas.pallas_call"]
# marks = ["argument interpret == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/9f5f6edb8548"
# reported = ["jax==0.4.31"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_columns]
# role = "bug"
# requires = "jax>=0.4.21"
#
# [[tool.jaxbugs.scenarios.test_columns.known_failures]]
# when = "jax<0.6.0"
# raises = "AssertionError"
# match = 'the selection is \[\[1\.0, 3\.0\], \[0\.0, 2\.0\]\]'
#
# [tool.jaxbugs.scenarios.test_rows]
# role = "control"
# requires = "jax>=0.4.21"
# ///
"""In an interpreted Pallas kernel, `ref[:, indices]` comes out transposed.

The axis of the indices was always put first. It should stay in its place, as in NumPy.
"""

import jax
import numpy as np
from jax.experimental import pallas as pl


def check_selection(select):
    def kernel(table_ref, order_ref, out_ref):
        out_ref[...] = select(table_ref, order_ref[...])

    table, order = np.arange(4, dtype=np.float32).reshape(2, 2), np.int32([1, 0])
    out_shape = jax.ShapeDtypeStruct(table.shape, table.dtype)
    got = pl.pallas_call(kernel, out_shape=out_shape, interpret=True)(table, order).tolist()
    want = select(table, order).tolist()
    assert got == want, f"the selection is {got}, not {want}"


def test_columns():
    check_selection(lambda table, order: table[:, order])


def test_rows():
    check_selection(lambda table, order: table[order, :])


if __name__ == "__main__":
    test_columns()
