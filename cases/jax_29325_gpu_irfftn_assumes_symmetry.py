# /// script
# dependencies = ["jax[cuda12]", "numpy"]
#
# [tool.uv]
# exclude-newer = "2025-06-17T23:10:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29325"
# tags = ["silent-wrong", "gpu"]
# apis = ["jax.numpy.fft.irfftn", "jax.numpy.fft.irfft2"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/0533a206847413f89bb1235b2a8160df261066f0"
# reported = ["jax==0.6.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_any_spectrum]
# role = "bug"
# requires = "backend==gpu"
#
# [tool.jaxbugs.scenarios.test_spectrum_of_a_real_array]
# role = "control"
# ///
"""On a GPU, `irfftn` is reported to differ from NumPy where the outer axes are not Hermitian.

cuFFT takes the spectrum to be symmetric along every axis, and NumPy and the CPU only along the
last. All backends should give NumPy's result. The fix is in jax 0.10.0.
"""

import jax.numpy as jnp
import numpy as np

# Which sizes show it is up to cuFFT. Upstream's regression test has the first.
SIZES = [(5, 1), (5, 4), (6, 7)]


def check_inverse(spectrum, size):
    got = jnp.fft.irfftn(spectrum.astype(np.complex64), s=size, axes=(0, 1))
    want = np.fft.irfftn(spectrum, s=size, axes=(0, 1))
    np.testing.assert_allclose(got, want, atol=1e-4, err_msg="irfftn differs from NumPy")


def test_any_spectrum():
    for size in SIZES:
        check_inverse(np.array([[2, -1 + 1j], [5 + 3j, 4 - 2j]]), size)


def test_spectrum_of_a_real_array():
    for size in SIZES:
        check_inverse(np.fft.rfftn(np.random.default_rng(0).normal(size=size)), size)


if __name__ == "__main__":
    test_any_spectrum()
