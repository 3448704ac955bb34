# /// script
# dependencies = ["jax", "optax"]
# requires-python = "<3.15"
#
# [tool.uv]
# exclude-newer = "2025-11-18T19:47:43Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1501"
# tags = ["silent-wrong"]
# apis = ["optax.scale_by_distance_over_gradients"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1501"
# reported = ["jax==0.8.0", "optax==0.2.6"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_positive_gradient]
# role = "bug"
# requires = "optax>=0.1.8"
# known_failures = [
#   { when = "optax<0.2.7", raises = "AssertionError", match = 'the first update is.*, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_negative_gradient]
# role = "bug"
# requires = "optax>=0.1.8"
# known_failures = [
#   { when = "optax<0.2.7", raises = "AssertionError", match = 'the first update is nan, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_unit_gradient]
# role = "control"
# requires = "optax>=0.1.8"
# ///
"""`scale_by_distance_over_gradients` takes steps of the wrong size, and NaN for negative gradients.

Its first update should be `distance * g / abs(g)`. Three arguments of its formula are mixed up, so
that it is `distance * g ** 2 / sqrt(g)`, which is right only where `g` is 1.
"""

import jax.numpy as jnp
import optax


def check_first_update(gradient, expected):
    transform = optax.scale_by_distance_over_gradients(reps_rel=0.5)  # The first distance is 0.5.
    params = jnp.zeros(1)
    update, _ = transform.update(jnp.float32([gradient]), transform.init(params), params)
    assert abs(update[0] - expected) < 1e-4, f"the first update is {update[0]}, not {expected}"


def test_positive_gradient():
    check_first_update(4, 0.5)


def test_negative_gradient():
    check_first_update(-4, -0.5)


def test_unit_gradient():
    check_first_update(1, 0.5)


if __name__ == "__main__":
    test_positive_gradient()
