# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-02-24T17:22:52Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/25987"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.linalg.expm"]
# trigger = "ordinary"
# upstream = "open"
# reported = ["jax==0.5.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_norm_below_step]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'the exponential is off by' },
# ]
#
# [tool.jaxbugs.scenarios.test_norm_above_step]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_scaled_by_hand]
# role = "workaround"
# ///
"""`expm` loses several digits when the norm is just below a power of two times its threshold.

The number of squarings is rounded down, so the Pade approximant gets a matrix of up to twice the
norm that it is good for. The exponential of i t X, with X the swap matrix, is cos t + i X sin t.
In complex64 it should be right to about 1e-5 at t = 62, as it is at t = 64, but is off by 0.01.
"""

import jax.numpy as jnp
import jax.scipy.linalg
import numpy as np

SWAP = np.array([[0, 1], [1, 0]], np.complex64)


def check_exponential(got, t):
    error = np.abs(np.asarray(got) - (np.cos(t) * np.eye(2) + 1j * np.sin(t) * SWAP)).max()
    assert error < 5e-4, f"the exponential is off by {error:.4f}"


def test_norm_below_step():
    check_exponential(jax.scipy.linalg.expm(62j * SWAP), 62)


def test_norm_above_step():
    check_exponential(jax.scipy.linalg.expm(64j * SWAP), 64)


def test_scaled_by_hand():
    check_exponential(jnp.linalg.matrix_power(jax.scipy.linalg.expm(62j / 32 * SWAP), 32), 62)


if __name__ == "__main__":
    test_norm_below_step()
