# /// script
# dependencies = ["jax[cpu]", "equinox"]
#
# [tool.uv]
# exclude-newer = "2023-07-27T23:26:15Z"
# exclude-newer-package = { jaxlib = "2025-12-06T00:00:00Z" }
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/issues/486"
# tags = ["silent-wrong"]
# apis = ["equinox.tree_deserialise_leaves", "equinox.tree_serialise_leaves"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/patrick-kidger/equinox/commit/92229901eef4"
# reported = ["jax==0.4.13", "equinox==0.10.11"]
#
# [tool.jaxbugs.scenarios.test_numpy_scalar_in_template]
# role = "bug"
# requires = "equinox>=0.5.0"
#
# [[tool.jaxbugs.scenarios.test_numpy_scalar_in_template.known_failures]]
# when = "equinox<0.11.0"
# raises = "AssertionError"
# match = 'the loaded leaves are \[.*\], not \['
#
# [tool.jaxbugs.scenarios.test_python_float_in_template]
# role = "control"
# requires = "equinox>=0.5.0"
# ///
"""A NumPy scalar in the template makes `tree_deserialise_leaves` load later leaves off by one.

A scalar that has been through `jit` is saved as an array. On loading, the template's NumPy scalar
is skipped and its bytes go to the next leaf. Every leaf should get the value that was saved for it.
"""

import pathlib
import tempfile

import equinox as eqx
import jax.numpy as jnp
import numpy as np


def check_round_trip(blank_rate):
    rate, gain = jnp.asarray(np.float32(0.25)), jnp.asarray(np.float32(7))
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "saved.eqx")
        eqx.tree_serialise_leaves(path, [rate, gain])
        loaded = eqx.tree_deserialise_leaves(path, [blank_rate, jnp.asarray(np.float32(0))])
    got = [float(leaf) for leaf in loaded]
    assert got == [0.25, 7], f"the loaded leaves are {got}, not [0.25, 7.0]"


def test_numpy_scalar_in_template():
    check_round_trip(np.float32(0))


def test_python_float_in_template():
    check_round_trip(0.0)


if __name__ == "__main__":
    test_numpy_scalar_in_template()
