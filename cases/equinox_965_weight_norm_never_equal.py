# /// script
# dependencies = ["jax", "equinox"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2025-03-05T02:35:59Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/965"
# tags = ["comparison"]
# apis = ["equinox.nn.WeightNorm"]
# marks = ["uses tree_equal"]
# trigger = "unusual"
# upstream = "fix merged"
# fix = "https://github.com/patrick-kidger/equinox/commit/55e078706200"
# reported = ["jax==0.5.1", "equinox==0.11.12"]
#
# [tool.jaxbugs.scenarios.test_weight_norm]
# role = "bug"
# requires = "equinox>=0.11.3"
# known_failures = [
#   { raises = "AssertionError", match = 'two wrappers of one layer are unequal' },
# ]
#
# [tool.jaxbugs.scenarios.test_sequential]
# role = "control"
# requires = "equinox>=0.11.3"
#
# [tool.jaxbugs.scenarios.test_comparing_only_arrays]
# role = "workaround"
# requires = "equinox>=0.11.3"
# ///
"""Two `WeightNorm` wrappers of the same layer compare unequal.

Each holds a fresh `functools.partial`, which equals only itself. `tree_equal` should be true, as it
is for other wrappers.
"""

import equinox as eqx
import jax


def check_equal(wrap):
    layer = eqx.nn.Linear(2, 1, use_bias=False, key=jax.random.PRNGKey(0))
    assert eqx.tree_equal(wrap(layer), wrap(layer)), "two wrappers of one layer are unequal"


def test_weight_norm():
    check_equal(eqx.nn.WeightNorm)


def test_sequential():
    check_equal(lambda layer: eqx.nn.Sequential([layer]))


def test_comparing_only_arrays():
    check_equal(lambda layer: eqx.filter(eqx.nn.WeightNorm(layer), eqx.is_array))


if __name__ == "__main__":
    test_weight_norm()
