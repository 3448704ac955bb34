# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-19T18:23:38Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/27019"
# tags = ["silent-wrong"]
# apis = ["jax.lax.while_loop", "jax.disable_jit"]
# marks = ["with jit disabled"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/4ae3211ea242"
# reported = ["jax==0.5.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_without_jit]
# role = "bug"
# known_failures = [
#   { when = "jax<0.5.3", raises = "AssertionError", match = 'the sum of 1 to 4 is 11' },
# ]
#
# [tool.jaxbugs.scenarios.test_compiled]
# role = "control"
# ///
"""Under `disable_jit`, `+=` in the body of a `while_loop` changes a NumPy carry in place.

Two parts of the carry that start as one array then stay one array. The result should be that of the
compiled loop. The report met this as a wrong value of `jax.scipy.special.expi`.
"""

import jax
import numpy as np


def check_sum(disable):
    def add_next(carry):
        count, total = carry
        count += 1
        return count, total + count

    zero = np.zeros((), np.int32)
    with jax.disable_jit(disable):
        _, total = jax.lax.while_loop(lambda carry: carry[0] < 4, add_next, (zero, zero))
    assert int(total) == 1 + 2 + 3 + 4, f"the sum of 1 to 4 is {total}"


def test_without_jit():
    check_sum(True)


def test_compiled():
    check_sum(False)


if __name__ == "__main__":
    test_without_jit()
