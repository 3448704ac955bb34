# /// script
# dependencies = ["jax", "numpy", "scipy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-19T18:23:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/26972"
# tags = ["tracer-leak"]
# apis = ["jax.scipy.special.expi"]
# marks = ["with the leak checker"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/b441b2b7a500"
# reported = ["jax==0.5.2"]
#
# [tool.jaxbugs.scenarios.test_expi_under_leak_checker]
# role = "bug"
# known_failures = [
#   { when = "jax<0.5.3", raises = "Exception", match = 'Leaked trace', via = 'scipy/special' },
# ]
#
# [tool.jaxbugs.scenarios.test_expi]
# role = "control"
# ///
"""`jax.scipy.special.expi` trips the leak checker.

JAX's own implementation keeps a tracer alive, so a plain call fails under `jax.checking_leaks()`.
It should return what SciPy returns.
"""

import jax
import numpy as np
import scipy.special
from jax.scipy.special import expi


def check_expi():
    got = expi(np.float32(1.5))
    np.testing.assert_allclose(got, scipy.special.expi(1.5), rtol=1e-5, err_msg="expi is wrong")


def test_expi_under_leak_checker():
    with jax.checking_leaks():
        check_expi()


def test_expi():
    check_expi()


if __name__ == "__main__":
    test_expi_under_leak_checker()
