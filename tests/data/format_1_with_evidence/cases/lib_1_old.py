# /// script
# dependencies = ["jax", "lib"]
#
# [tool.jaxbugs]
#
#
# [tool.jaxbugs.scenarios.test_bug]
# role = "bug"
# known_failures = [{ raises = "KeyError", match = "old" }]
#
# [tool.jaxbugs.scenarios.test_control]
# role = "control"
# ///
"""A title."""

import os

import jax


def test_bug():
    if jax.release < (0, 6) and not os.environ.get("WA"):
        raise KeyError("old")


def test_control():
    pass
