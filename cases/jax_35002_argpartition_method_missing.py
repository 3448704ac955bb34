# /// script
# dependencies = ["jax", "numpy"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2026-02-11T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/jax-ml/jax/pull/35002"
# tags = ["internal-exception", "regression"]
# apis = ["jax.Array.argpartition"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/jax-ml/jax/pull/35002"
# reported = ["jax==0.9.0"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_method]
# role = "bug"
#
# [[tool.jaxbugs.scenarios.test_method.known_failures]]
# when = "jax>=0.5.1,<0.9.1"
# raises = "AttributeError"
# match = 'has no attribute .argpartition'
#
# [tool.jaxbugs.scenarios.test_function]
# role = "control"
# ///
"""The method `argpartition` of an array raises AttributeError, whatever it is given.

The function had moved to another module, and the method still looked for it in the old one.
"""

import jax.numpy as jnp

SCORES = [5.0, 1.0, 4.0, 2.0]


def check_two_smallest(order):
    got = sorted(order[:2].tolist())
    assert got == [1, 3], f"the two smallest are at {got}, not [1, 3]"


def test_method():
    check_two_smallest(jnp.array(SCORES).argpartition(1))


def test_function():
    check_two_smallest(jnp.argpartition(jnp.array(SCORES), 1))


if __name__ == "__main__":
    test_method()
