# /// script
# dependencies = ["jax", "numpy", "scipy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-07-16T18:58:25Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/38607"
# tags = ["silent-wrong"]
# apis = ["jax.scipy.special.erfcx"]
# marks = ["number > 9"]
# trigger = "extreme"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.10.2"]
#
# [tool.jaxbugs.scenarios.test_across_the_band]
# role = "bug"
# requires = "jax>=0.10.1"
#
# [[tool.jaxbugs.scenarios.test_across_the_band.known_failures]]
# when = "jax<0.12.0 and backend==cpu"
# raises = "AssertionError"
# match = 'erfcx is wrong\s+Mismatched elements: 2 / 13'
#
# [tool.jaxbugs.scenarios.test_below_the_band]
# role = "control"
# requires = "jax>=0.10.1"
# ///
"""`jax.scipy.special.erfcx` is exactly zero in a narrow band near 26.6, in float64.

There erfc(x) has underflowed, but the asymptotic series has not yet taken over. The values should
be SciPy's, about 0.021.
"""

import jax
import jax.scipy.special
import numpy as np
import scipy.special


def check_erfcx(low, high):
    jax.config.update("jax_enable_x64", True)
    x = np.linspace(low, high, 13)
    got = jax.scipy.special.erfcx(x)
    np.testing.assert_allclose(got, scipy.special.erfcx(x), rtol=1e-6, err_msg="erfcx is wrong")


def test_across_the_band():
    check_erfcx(26.3, 26.9)


def test_below_the_band():
    check_erfcx(25.3, 25.9)


if __name__ == "__main__":
    test_across_the_band()
