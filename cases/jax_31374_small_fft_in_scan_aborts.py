# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-09-16T16:48:51Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/31374"
# tags = ["crash", "regression", "control-flow"]
# apis = ["jax.numpy.fft.fft", "jax.numpy.fft.fftn", "jax.numpy.fft.ifft", "jax.numpy.fft.rfft"]
# marks = ["under loop"]
# trigger = "ordinary"
# upstream = "fixed"
# fix_unnamed = "in XLA"
# reported = ["jax==0.7.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_eight_points]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_eight_points.known_failures]]
# when = "jax>=0.7.0 and jax<0.7.2 and backend==cpu"
# signal = "SIGABRT"
# match = 'DuccFft'
#
# [tool.jaxbugs.scenarios.test_512_points]
# role = "control"
# ///
"""On a CPU, a `scan` whose step takes the FFT of a short array fails to compile.

XLA compiles a small loop whole, and that code called an FFT routine which the new runtime does not
have. Four transforms should give the signal back, times the square of its length.
"""

import jax
import jax.numpy as jnp
import numpy as np


def check_four_transforms(size):
    signal = np.linspace(1, 2, size, dtype=np.complex64)
    got, _ = jax.lax.scan(lambda x, _: (jnp.fft.fft(x), None), signal, None, length=4)
    np.testing.assert_allclose(got, size**2 * signal, rtol=1e-3, err_msg="wrong transforms")


def test_eight_points():
    check_four_transforms(8)


def test_512_points():
    check_four_transforms(512)


if __name__ == "__main__":
    test_eight_points()
