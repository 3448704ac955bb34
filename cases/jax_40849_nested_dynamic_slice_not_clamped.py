# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-10-19T10:37:08Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/40849"
# tags = ["silent-wrong", "miscompile"]
# apis = ["jax.lax.dynamic_slice", "jax.lax.dynamic_slice_in_dim"]
# marks = ["under jit", "uses dynamic_slice or dynamic_slice_in_dim in 1"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.11.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_window_past_the_end]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_window_past_the_end.known_failures]]
# when = "jax<0.12.0"
# raises = "AssertionError"
# match = 'wrong part of the window'
#
# [tool.jaxbugs.scenarios.test_window_within_the_array]
# role = "control"
# ///
"""Under `jit`, a `dynamic_slice` of a `dynamic_slice` reads the wrong place near the array's end.

XLA merges the two and clamps the first start by the size of the second slice. A window that would
pass the end should be moved back to fit, as documented and as happens without `jit`.
"""

import jax
import numpy as np

SERIES = np.arange(12, dtype=np.int32)


@jax.jit
def part_of_window(series, start, offset):
    window = jax.lax.dynamic_slice(series, (start,), (5,))
    return jax.lax.dynamic_slice(window, (offset,), (2,))


def check_part(start):
    want = SERIES[min(start, 7) :][1:3]
    np.testing.assert_array_equal(
        part_of_window(SERIES, start, 1), want, err_msg="wrong part of the window"
    )


def test_window_past_the_end():
    check_part(9)


def test_window_within_the_array():
    check_part(4)


if __name__ == "__main__":
    test_window_past_the_end()
