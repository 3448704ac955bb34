# /// script
# dependencies = ["jax", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-10-19T10:37:08Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/49176"
# tags = ["silent-wrong", "miscompile", "regression"]
# apis = ["jax.numpy.ndarray.at.set", "jax.lax.dynamic_update_slice"]
# marks = ["under jit", "uses expand_dims or newaxis"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.11.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_with_a_new_axis]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_with_a_new_axis.known_failures]]
# when = "jax>=0.4.35 and jax<0.12.2 and backend==cpu"
# raises = "AssertionError"
# match = 'wrong rows after the shift'
#
# [tool.jaxbugs.scenarios.test_without_a_new_axis]
# role = "control"
# ///
"""On a CPU, a jitted `x.at[1:].set(x[:-1])` copies the first row into all, if a reshape follows.

XLA fuses the slice into an update in place, which then reads rows that it has already overwritten.
Each row should move down by one.
"""

import jax
import jax.numpy as jnp
import numpy as np

FRAMES = np.arange(24, dtype=np.float32).reshape(6, 4)


def delayed(frames):
    frames = 2 * frames
    return frames.at[1:].set(frames[:-1])


def check_rows(got):
    want = 2 * FRAMES[[0, 0, 1, 2, 3, 4]]
    np.testing.assert_array_equal(np.squeeze(got), want, err_msg="wrong rows after the shift")


def test_with_a_new_axis():
    check_rows(jax.jit(lambda frames: jnp.expand_dims(delayed(frames), 0))(FRAMES))


def test_without_a_new_axis():
    check_rows(jax.jit(delayed)(FRAMES))


if __name__ == "__main__":
    test_with_a_new_axis()
