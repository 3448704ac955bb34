# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-10-15T23:10:09Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/issues/35273"
# tags = ["silent-wrong", "multi-device"]
# apis = ["jax.Array.__getitem__"]
# marks = ["with several devices", "uses device_put", "dtype bool or bool_ in 2"]
# trigger = "unusual"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/commit/7fbbe0190ccd"
# reported = ["jax==0.7.2"]
#
# [tool.jaxbugs.scenarios.test_mask_selects_nothing]
# role = "bug"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
#
# [[tool.jaxbugs.scenarios.test_mask_selects_nothing.known_failures]]
# when = "jax<0.9.1"
# raises = "AssertionError"
# match = 'the selection is on devices \[0\], not on device 1'
#
# [tool.jaxbugs.scenarios.test_mask_selects_something]
# role = "control"
# env = { XLA_FLAGS = "--xla_force_host_platform_device_count=2", JAX_PLATFORMS = "cpu" }
# ///
"""Indexing by a mask that selects nothing moves the result to the default device.

The array is committed to the second device, so a selection from it should be there too, whatever
the mask holds.
"""

import os

# Libraries read their variables when they are imported.
if __name__ == "__main__":
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    os.environ["JAX_PLATFORMS"] = "cpu"

import jax
import numpy as np


def check_selection(mask):
    values = np.float32([3, 5, 7])
    selection = jax.device_put(values, jax.devices()[1])[mask]
    np.testing.assert_array_equal(selection, values[mask], err_msg="wrong values")
    ids = [device.id for device in selection.devices()]
    assert ids == [1], f"the selection is on devices {ids}, not on device 1"


def test_mask_selects_nothing():
    check_selection(np.array([False, False, False]))


def test_mask_selects_something():
    check_selection(np.array([False, True, False]))


if __name__ == "__main__":
    test_mask_selects_nothing()
