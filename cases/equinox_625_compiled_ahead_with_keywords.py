# /// script
# dependencies = ["jax[cpu]", "equinox", "numpy"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2023-12-22T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/625"
# tags = ["internal-exception"]
# apis = ["equinox.filter_jit"]
# marks = ["uses lower", "uses compile"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/bbd73dcf6657"
# reported = ["jax==0.4.23", "equinox==0.11.2"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_keyword]
# role = "bug"
# requires = "equinox>=0.10.11"
#
# [[tool.jaxbugs.scenarios.test_keyword.known_failures]]
# when = "equinox>=0.11.2,<0.11.3"
# raises = "TypeError"
# match = 'function compiled for PyTreeDef'
#
# [tool.jaxbugs.scenarios.test_positional]
# role = "control"
# requires = "equinox>=0.10.11"
# ///
"""A `filter_jit` function compiled ahead of time cannot be called with a keyword-only argument.

It should take the arguments that it was lowered with.
"""

import equinox as eqx
import numpy as np

X, GAIN = np.float32([1, 2]), np.float32([3, 4])


def check_compiled(function, *args, **kwargs):
    compiled = eqx.filter_jit(function).lower(*args, **kwargs).compile()
    got = compiled(*args, **kwargs)
    assert np.array_equal(got, X * GAIN), f"the product is {got}"


def test_keyword():
    check_compiled(lambda x, *, gain: x * gain, X, gain=GAIN)


def test_positional():
    check_compiled(lambda x, gain: x * gain, X, GAIN)


if __name__ == "__main__":
    test_keyword()
