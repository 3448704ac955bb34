# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2026-09-20T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/openxla/xla/issues/49119"
# tags = ["silent-wrong", "gpu"]
# apis = ["jax.lax.dynamic_update_slice"]
# marks = ["under jit", "uses roll"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.11.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_jitted]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_eager]
# role = "control"
# ///
"""On a GPU, `dynamic_update_slice` fused with a traced `roll` is reported to use wrong starts.

The fused kernel takes the roll's shift for the first start, and each start for the next one. The
result should be the same with `jit` as without. The shapes are the report's, as fusion depends on
them.
"""

import jax
import jax.numpy as jnp
import numpy as np


def patch_and_roll(block, plane, row, column, shift):
    tails = jnp.flip(jnp.cumsum(jnp.flip(block, 2), axis=2), 2)
    framed = jax.lax.pad(tails, np.int32(0), [(-3, -1, 0), (1, 2, 0), (-2, -3, 0)])
    patch = 3 * jax.lax.dynamic_slice(framed, (0, 0, 0), (14, 4, 7)) - 1
    patched = jax.lax.dynamic_update_slice(framed, patch, (plane, row, column))
    return jnp.roll(patched, shift, axis=1)


def check_result(function):
    block = np.random.default_rng(0).integers(-99, 99, (33, 7, 16), dtype=np.int32)
    tails = block[..., ::-1].cumsum(axis=2)[..., ::-1]
    want = np.pad(tails[3:-1, :, 2:-3], [(0, 0), (1, 2), (0, 0)])
    # A start of 20 is clamped to 15, so that the patch fits.
    want[15:, 5:9, 1:8] = 3 * want[:14, :4, :7] - 1
    for shift in (3, 8):
        got = function(block, 20, 5, 1, shift)
        np.testing.assert_array_equal(got, np.roll(want, shift, axis=1), err_msg="wrong patch")


def test_jitted():
    check_result(jax.jit(patch_and_roll))


def test_eager():
    check_result(patch_and_roll)


if __name__ == "__main__":
    test_jitted()
