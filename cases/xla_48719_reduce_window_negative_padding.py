# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-17T23:41:14Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/48719"
# tags = ["crash"]
# apis = ["jax.lax.reduce_window"]
# marks = ["argument padding or 6 < 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.11.1"]
#
# [tool.jaxbugs.scenarios.test_negative_padding]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_negative_padding.known_failures]]
# when = "jax<0.12.1"
# signal = "SIGABRT"
# match = 'ShapeUtil::Compatible.*f32\[3,3\].* vs .*f32\[3,5\]'
#
# [tool.jaxbugs.scenarios.test_positive_padding]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_negative_padding_without_jit]
# role = "workaround"
#
# [[tool.jaxbugs.scenarios.test_negative_padding_without_jit.known_failures]]
# when = "jax<0.12.1"
# signal = "SIGABRT"
# match = 'ShapeUtil::Compatible.*f32\[3,3\].* vs .*f32\[3,5\]'
# ///
"""A jitted `reduce_window` with a one-element window and negative padding aborts the process.

XLA's simplifier replaces the operation but forgets to crop, and a shape check fails with SIGABRT.
The result should be the input without its last two columns. The report says that an eager call
is safe, but that aborts too.
"""

import jax
import numpy as np

GRID = np.arange(15, dtype=np.float32).reshape(3, 5)


def resize(x, columns):
    return jax.lax.reduce_window(x, 0.0, jax.lax.add, (1, 1), (1, 1), ((0, 0), (0, columns)))


def test_negative_padding():
    got = jax.jit(lambda x: resize(x, -2))(GRID)
    np.testing.assert_array_equal(got, GRID[:, :-2], err_msg="wrong crop")


def test_positive_padding():
    got = jax.jit(lambda x: resize(x, 2))(GRID)
    np.testing.assert_array_equal(got, np.pad(GRID, ((0, 0), (0, 2))), err_msg="wrong padding")


def test_negative_padding_without_jit():
    np.testing.assert_array_equal(resize(GRID, -2), GRID[:, :-2], err_msg="wrong crop")


if __name__ == "__main__":
    test_negative_padding()
