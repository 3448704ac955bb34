# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-04-17T00:00:18Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/27702"
# tags = ["silent-wrong"]
# apis = ["jax.random.randint"]
# marks = ["dtype int8 or uint8 or int16 or uint16"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/a7b01146f219"
# reported = ["jax==0.5.3"]
#
# [tool.jaxbugs.scenarios.test_uint8]
# role = "bug"
# known_failures = [
#   { when = "jax<0.7.2", raises = "AssertionError", match = 'the share of the lower half is' },
# ]
#
# [tool.jaxbugs.scenarios.test_int32]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_uint16_then_cast]
# role = "workaround"
# ///
"""`random.randint` with an 8-bit dtype favours the low end of its range.

The draw is in effect one byte modulo the span. Of 0 to 169, the lower half then comes up two times
in three, where it should come up half of the time.
"""

import jax
import numpy as np


def draw(dtype):
    return jax.random.randint(jax.random.PRNGKey(5), (40000,), 0, 170, dtype)


def check_uniform(draws):
    share = (np.asarray(draws) < 85).mean()
    # The standard deviation is 0.0025.
    assert abs(share - 0.5) < 0.02, f"the share of the lower half is {share:.2f}"


def test_uint8():
    check_uniform(draw(np.uint8))


def test_int32():
    check_uniform(draw(np.int32))


def test_uint16_then_cast():
    check_uniform(draw(np.uint16).astype(np.uint8))


if __name__ == "__main__":
    test_uint8()
