# /// script
# dependencies = ["jax", "equinox"]
# requires-python = "<3.13"
#
# [tool.uv]
# exclude-newer = "2024-09-16T18:38:45Z"
# constraint-dependencies = ["equinox==0.11.5"]
#
# [tool.jaxbugs]
# issue = "https://github.com/patrick-kidger/equinox/pull/735"
# tags = ["silent-wrong"]
# apis = ["equinox.nn.RotaryPositionalEmbedding"]
# marks = ["argument theta or 2"]
# trigger = "unusual"
# upstream = "unreported"
# reported = ["jax==0.4.31", "equinox==0.11.5"]
#
# [tool.jaxbugs.scenarios.test_after_another_theta]
# role = "bug"
# requires = "equinox>=0.11.5"
# known_failures = [
#   { raises = "AssertionError", match = 'with theta =.*the angle is.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_after_the_same_theta]
# role = "control"
# requires = "equinox>=0.11.5"
# ///
"""A rotary embedding uses the `theta` of whichever layer of its size ran first.

The table of angles is cached for the whole process under a key that leaves `theta` out. Each layer
should turn pair i at position t by t / theta ** (2 i / size), with its own `theta`. The link is to
the change that added `theta`: no report of this is known, and it was found by reading the source.
"""

import equinox as eqx
import jax.numpy as jnp
import numpy as np


def check_angle(earlier_theta):
    # Each row has (1, 0) in its second pair, which is columns 1 and 3.
    rows = jnp.asarray(np.array([[0, 1, 0, 0], [0, 1, 0, 0]], np.float32))
    eqx.nn.RotaryPositionalEmbedding(4, theta=earlier_theta)(rows)
    turned = np.asarray(eqx.nn.RotaryPositionalEmbedding(4, theta=100.0)(rows))
    got = np.arctan2(turned[1, 3], turned[1, 1])
    assert abs(got - 0.1) < 1e-4, f"with theta = 100 the angle is {got:.3f}, not 0.1"


def test_after_another_theta():
    check_angle(earlier_theta=10000.0)


def test_after_the_same_theta():
    check_angle(earlier_theta=100.0)


if __name__ == "__main__":
    test_after_another_theta()
