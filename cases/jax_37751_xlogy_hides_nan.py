# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-06-17T23:42:41Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/37751"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.xlogy", "jax.scipy.special.xlog1py"]
# marks = ["argument 2 == nan"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/60912d9674b3"
# reported = ["jax==0.10.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_nan_at_a_zero_label]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_nan_at_a_zero_label.known_failures]]
# when = "jax<0.10.2"
# raises = "AssertionError"
# match = 'the loss of a NaN prediction is 0\.693'
#
# [tool.jaxbugs.scenarios.test_nan_at_the_true_label]
# role = "control"
# ///
"""`xlogy(0, nan)` is zero, so a cross entropy hides a NaN among its predictions.

SciPy gives zero only where the second argument is a number.
"""

import numpy as np
from jax.scipy.special import xlogy


def check_nan_shows(labels):
    loss = -xlogy(np.float32(labels), np.float32([np.nan, 0.5])).sum()
    assert np.isnan(loss), f"the loss of a NaN prediction is {loss:.3f}, not nan"


def test_nan_at_a_zero_label():
    check_nan_shows([0, 1])


def test_nan_at_the_true_label():
    check_nan_shows([1, 0])


if __name__ == "__main__":
    test_nan_at_a_zero_label()
