# /// script
# dependencies = ["jax[cpu]", "numpy", "scipy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-06-10T16:34:42Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/21760"
# tags = ["hang", "timing"]
# apis = ["jax.scipy.special.expi"]
# marks = ["argument 1 < 0"]
# trigger = "unusual"
# upstream = "fixed"
# fix_unnamed = "not found"
# reported = ["jax==0.4.28"]
#
# [tool.jaxbugs.scenarios.test_tiny_element]
# role = "bug"
# known_failures = [
#   { when = "jax<0.12.0", raises = "AssertionError", match = 'expi is slow near zero' },
# ]
#
# [tool.jaxbugs.scenarios.test_ordinary_element]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_one_element_at_a_time]
# role = "workaround"
# ///
"""One tiny negative element makes `expi` of a whole vector extremely slow.

The time grows as that element nears zero, until the call seems to hang. It should cost about as
much as any other vector of that size. This depends on timing: rather than wait for a timeout, the
test compares the processor time of two calls of the same compiled code.
"""

import time

import numpy as np
import scipy.special
from jax.scipy.special import expi

ORDINARY = np.linspace(-3, -0.5, 8, dtype=np.float32)


def seconds(function, x):
    start = time.process_time()
    got = np.asarray(function(x))
    elapsed = time.process_time() - start
    np.testing.assert_allclose(got, scipy.special.expi(x), rtol=1e-3, err_msg="expi is wrong")
    return elapsed


def check_cost(function, last):
    seconds(function, ORDINARY)  # compiles
    usual = seconds(function, ORDINARY)
    x = np.append(ORDINARY[:-1], np.float32(last))
    actual = seconds(function, x)
    assert actual < 10 * usual + 0.02, f"expi is slow near zero: {actual:.3f} s, not {usual:.3f} s"


def test_tiny_element():
    check_cost(expi, -1e-5)


def test_ordinary_element():
    check_cost(expi, -0.25)


def test_one_element_at_a_time():
    check_cost(lambda x: [expi(element) for element in x], -1e-5)


if __name__ == "__main__":
    test_tiny_element()
