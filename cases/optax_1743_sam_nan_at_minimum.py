# /// script
# dependencies = ["jax", "optax"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1743"
# tags = ["silent-wrong"]
# apis = ["optax.contrib.normalize", "optax.contrib.sam"]
# marks = ["uses normalize"]
# trigger = "unusual"
# upstream = "open"
# reported = ["jax==0.11.0", "optax==0.2.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_at_the_minimum]
# role = "bug"
# requires = "optax>=0.1.9"
# known_failures = [
#   { raises = "AssertionError", match = 'the step ended at nan, not' },
# ]
#
# [tool.jaxbugs.scenarios.test_near_the_minimum]
# role = "control"
# requires = "optax>=0.1.9"
# ///
"""Sharpness-aware minimisation turns the parameters into NaN once the gradient is zero.

The documented recipe for `contrib.sam` uses `contrib.normalize`, which divides by the norm of the
gradient with no guard. Parameters that have reached a flat minimum should stay there.
"""

import jax.numpy as jnp
import optax


def check_sam_step(start, expected):
    ascent = optax.chain(optax.contrib.normalize(), optax.sgd(0.5))
    optimizer = optax.contrib.sam(optax.sgd(0.1), ascent, sync_period=2)
    x = jnp.float32(start)
    state = optimizer.init(x)
    for _ in range(2):
        update, state = optimizer.update(x, state, x)  # The gradient of x ** 2 / 2 is x.
        x = optax.apply_updates(x, update)
    assert abs(x - expected) < 1e-4, f"the step ended at {x}, not {expected}"


def test_at_the_minimum():
    check_sam_step(0, 0)


def test_near_the_minimum():
    check_sam_step(1, 1 - 0.1 * (1 + 0.5))


if __name__ == "__main__":
    test_at_the_minimum()
