# /// script
# dependencies = ["jax", "equinox", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-03-02T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/1191"
# tags = ["internal-exception", "regression"]
# apis = ["equinox.Module"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/5500f3d40db5"
# reported = ["jax==0.9.0", "equinox==0.13.4"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_left_at_default]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_left_at_default.known_failures]]
# when = "equinox>=0.13.3,<0.13.5"
# raises = "TypeError"
# match = '_Missing|_Sentinel'
#
# [tool.jaxbugs.scenarios.test_assigned]
# role = "control"
# ///
"""A module whose `__init__` leaves a field at its default cannot be passed to `jax.jit`.

Equinox's marker of a missing field becomes a leaf of the tree. The module should scale by the
default.
"""

import equinox as eqx
import jax


class Scale(eqx.Module):
    factor: float = 2.0

    def __init__(self, factor=None):
        if factor is not None:
            self.factor = factor


def check_scaled(module):
    got = jax.jit(lambda module, x: module.factor * x)(module, 3.0)
    assert got == 6, f"the product is {got}, not 6"


def test_left_at_default():
    check_scaled(Scale())


def test_assigned():
    check_scaled(Scale(2.0))


if __name__ == "__main__":
    test_left_at_default()
