# /// script
# dependencies = ["jax[cuda12]", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-05-10T12:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/23827"
# tags = ["silent-wrong", "gpu"]
# apis = ["jax.numpy.fft.ifft", "jax.numpy.fft.irfft"]
# marks = ["with 64-bit mode"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.28"]
#
# [tool.jaxbugs.scenarios.test_length_31]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_length_32]
# role = "control"
# ///
"""On a GPU, a 64-bit inverse FFT is reported to be only as accurate as a 32-bit one.

The report has relative errors of 5e-8 at length 31, and none at length 32 or on the CPU. The result
should agree with NumPy's to double precision. jax#21002 has the same symptom, and its thread finds
it gone in jax 0.4.34.
"""

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)


def check_inverse(length):
    signal = np.linspace(1, 2, length)
    got = np.asarray(jnp.fft.ifft(np.fft.fft(signal)))
    error = np.abs(got - signal).max()
    assert error < 1e-12, f"the inverse transform is off by {error:.1e}"


def test_length_31():
    check_inverse(31)


def test_length_32():
    check_inverse(32)


if __name__ == "__main__":
    test_length_31()
