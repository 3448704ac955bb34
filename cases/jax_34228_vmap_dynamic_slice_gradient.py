# /// script
# dependencies = ["jax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-01-20T22:27:05Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/34228"
# tags = ["silent-wrong", "gradient"]
# apis = ["jax.lax.dynamic_slice", "jax.lax.dynamic_slice_in_dim", "jax.lax.dynamic_index_in_dim"]
# marks = ["under grad", "under vmap"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/0b4a4407b775"
# reported = ["jax==0.8.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_clamped_start]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_clamped_start.known_failures]]
# when = "jax<0.9.0"
# raises = "AssertionError"
# match = 'the gradient is \[1\.0, 1\.0, 0\.0, 0\.0, 0\.0\]'
#
# [tool.jaxbugs.scenarios.test_start_in_bounds]
# role = "control"
# ///
"""Under `vmap`, a `dynamic_slice` whose start is clamped contributes nothing to the gradient.

A start that is too large is moved back until the window fits, and the value is computed from that
window. The gradient should count the same elements, as it does without `vmap`.
"""

import jax
import numpy as np


def check_gradient(starts):
    def total(signal):
        windows = jax.vmap(lambda start: jax.lax.dynamic_slice(signal, (start,), (2,)))
        return windows(np.array(starts, np.int32)).sum()

    got = np.asarray(jax.jit(jax.grad(total))(np.arange(5, dtype=np.float32))).tolist()
    want = [1, 1, 0, 1, 1]  # The windows are [0:2] and [3:5].
    assert got == want, f"the gradient is {got}, not {want}"


def test_clamped_start():
    check_gradient([0, 4])


def test_start_in_bounds():
    check_gradient([0, 3])


if __name__ == "__main__":
    test_clamped_start()
