# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-03-08T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/1198"
# tags = ["spurious-error"]
# apis = ["equinox.AbstractClassVar"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/45041e987155"
# reported = ["jax==0.9.1", "equinox==0.13.5"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_field]
# role = "bug"
# requires = "equinox>=0.10.11"
#
# [[tool.jaxbugs.scenarios.test_field.known_failures]]
# when = "equinox<0.11.1"
# raises = "TypeError"
# match = 'Base class and derived class have mismatched type annotations for'
#
# [[tool.jaxbugs.scenarios.test_field.known_failures]]
# when = "equinox<0.13.6"
# raises = "TypeError"
# match = 'abstract class attributes'
#
# [tool.jaxbugs.scenarios.test_class_variable]
# role = "control"
# requires = "equinox>=0.10.11"
# ///
"""A module stays abstract if it supplies an `AbstractClassVar` as a field of the instance."""

from typing import ClassVar

import equinox as eqx


class Method(eqx.Module):
    order: eqx.AbstractClassVar[int]


def test_field():
    class Adjustable(Method):
        order: int

    assert Adjustable(order=2).order == 2


def test_class_variable():
    class Fixed(Method):
        order: ClassVar[int] = 2

    assert Fixed().order == 2


if __name__ == "__main__":
    test_field()
