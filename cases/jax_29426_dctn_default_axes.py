# /// script
# dependencies = ["jax", "numpy", "scipy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-06-17T23:10:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/29426"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.fft.dctn", "jax.scipy.fft.idctn"]
# marks = ["argument s or 3"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/2d252fb19da4"
# reported = ["jax==0.6.1"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_default_axes]
# role = "bug"
# known_failures = [
#   { when = "jax<0.10.0", raises = "AssertionError", match = 'dctn differs from SciPy by' },
# ]
#
# [tool.jaxbugs.scenarios.test_last_axis_named]
# role = "control"
# ///
"""`dctn` with `s` and without `axes` transforms every axis, and resizes the first ones.

As in SciPy, `s` should name the last `len(s)` axes, and leave the others alone. Where `s` changes
no size, the result has the right shape and the wrong numbers.
"""

import numpy as np
import scipy.fft
from jax.scipy.fft import dctn


def check_transform(**options):
    signals = np.float32([[1, 4, 2], [0, 3, 7], [5, 5, 1]])
    got, want = np.asarray(dctn(signals, s=[3], **options)), scipy.fft.dctn(signals, s=[3])
    assert np.allclose(got, want, atol=1e-3), (
        f"dctn differs from SciPy by {abs(got - want).max():.0f}"
    )


def test_default_axes():
    check_transform()


def test_last_axis_named():
    check_transform(axes=[1])


if __name__ == "__main__":
    test_default_axes()
