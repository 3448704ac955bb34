# /// script
# dependencies = ["jax", "equinox"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-05T18:45:22Z"
# constraint-dependencies = ["equinox==0.13.3"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/1172"
# tags = ["internal-exception", "regression"]
# apis = ["equinox.field"]
# marks = ["argument static == True", "argument default", "uses __init__"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/218c9444f220"
# reported = ["jax==0.9.0", "equinox==0.13.3"]
#
# [tool.jaxbugs.scenarios.test_default_left_unset]
# role = "bug"
# requires = "equinox>=0.10.7"
#
# [[tool.jaxbugs.scenarios.test_default_left_unset.known_failures]]
# when = "equinox>=0.13.3,<0.13.4"
# raises = "TypeError"
# match = 'can only concatenate str \(not "_Sentinel"\) to str'
#
# [tool.jaxbugs.scenarios.test_default_assigned]
# role = "control"
# requires = "equinox>=0.10.7"
# ///
"""A module that leaves a static field at its default cannot be vmapped as the carry of a scan.

The module should double each row, whether or not its `__init__` assigns the field.
"""

import equinox as eqx
import jax
import numpy as np


class Doubler(eqx.Module):
    label: str = eqx.field(default="doubler", static=True)

    def __init__(self, assign):
        if assign:
            self.label = "doubler"

    def __call__(self, x):
        return 2 * x


def check_scan(module):
    rows = np.arange(6, dtype=np.float32).reshape(3, 2)
    _, got = jax.lax.scan(lambda carried, row: (carried, jax.vmap(carried)(row)), module, rows)
    assert np.array_equal(got, 2 * rows), f"the doubled rows are {got}"


def test_default_left_unset():
    check_scan(Doubler(assign=False))


def test_default_assigned():
    check_scan(Doubler(assign=True))


if __name__ == "__main__":
    test_default_left_unset()
