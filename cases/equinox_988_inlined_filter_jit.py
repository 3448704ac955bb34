# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-28T00:00:00Z"
# constraint-dependencies = ["equinox==0.12.0", "jax==0.5.1"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/988"
# tags = ["internal-exception", "regression"]
# apis = ["equinox.filter_jit"]
# marks = ["argument inline == True"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/fcfaa0b4d682"
# reported = ["jax==0.5.1", "equinox==0.12.0"]
#
# [tool.jaxbugs.scenarios.test_inlined]
# role = "bug"
# requires = "equinox>=0.11.0"
#
# [[tool.jaxbugs.scenarios.test_inlined.known_failures]]
# when = "equinox>=0.12.0,<0.12.1"
# raises = "AttributeError"
# match = 'has no attribute .block_until_ready'
#
# [tool.jaxbugs.scenarios.test_not_inlined]
# role = "control"
# requires = "equinox>=0.11.0"
# ///
"""`filter_jit(inline=True)` raises AttributeError when it is called under `jit`.

Equinox waits on a marker that the function returns, and inlining turns it into a Python integer.
"""

import equinox as eqx
import jax


def check_double(double):
    got = jax.jit(lambda x: double(x) + 1)(3.0)
    assert got == 7, f"twice 3 plus 1 is {got}"


def test_inlined():
    check_double(eqx.filter_jit(lambda x: 2 * x, inline=True))


def test_not_inlined():
    check_double(eqx.filter_jit(lambda x: 2 * x))


if __name__ == "__main__":
    test_inlined()
