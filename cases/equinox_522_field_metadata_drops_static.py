# /// script
# dependencies = ["jax[cpu]", "equinox"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/522"
# tags = ["silent-wrong"]
# apis = ["equinox.field"]
# marks = ["argument metadata", "argument static or converter"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/f2e4b75a2d25"
# reported = ["jax==0.4.13", "equinox==0.10.11"]
#
# [tool.jaxbugs.scenarios.test_with_metadata]
# role = "bug"
# requires = "equinox>=0.10.7"
#
# [[tool.jaxbugs.scenarios.test_with_metadata.known_failures]]
# when = "equinox<0.11.0"
# raises = "AssertionError"
# match = 'the static, converted field is.*after doubling the leaves, not'
#
# [tool.jaxbugs.scenarios.test_without_metadata]
# role = "control"
# requires = "equinox>=0.10.7"
# ///
"""`field` ignores `static` and `converter` when it is also given `metadata`.

Both are recorded in a copy of the metadata that is then thrown away. The value should be converted,
and should stay out of the leaves, where `tree_map` and optimisers change it.
"""

import equinox as eqx
import jax


def check_field(**options):
    class Grid(eqx.Module):
        cells: int = eqx.field(static=True, converter=int, **options)

    got = jax.tree_util.tree_map(lambda leaf: 2 * leaf, Grid(4.5)).cells
    assert got == 4, f"the static, converted field is {got} after doubling the leaves, not 4"


def test_with_metadata():
    check_field(metadata={"unit": "count"})


def test_without_metadata():
    check_field()


if __name__ == "__main__":
    test_with_metadata()
