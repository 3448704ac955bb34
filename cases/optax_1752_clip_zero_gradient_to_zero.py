# /// script
# dependencies = ["jax", "optax"]
#
# [tool.uv]
# exclude-newer = "2026-08-17T20:29:00Z"
# constraint-dependencies = ["jax==0.11.0"]
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/pull/1752"
# tags = ["silent-wrong"]
# apis = ["optax.clip_by_global_norm"]
# marks = ["argument max_norm or 1 == 0"]
# trigger = "extreme"
# upstream = "open"
# reported = ["jax==0.11.0", "optax==0.2.8"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_zero_limit]
# role = "bug"
# known_failures = [
#   { raises = "AssertionError", match = 'zero gradients were clipped to \[nan, nan\]' },
# ]
#
# [tool.jaxbugs.scenarios.test_positive_limit]
# role = "control"
# ///
"""`clip_by_global_norm` returns NaN when the gradients and the limit are both zero.

A schedule can take the limit to zero. A norm equal to the limit is then rescaled by 0 / 0, where
the gradients should pass through as zeros.
"""

import jax.numpy as jnp
import optax


def check_zeros_stay(limit):
    clip = optax.clip_by_global_norm(limit)
    got, _ = clip.update(jnp.zeros(2), clip.init(jnp.ones(2)))
    assert got.tolist() == [0, 0], f"zero gradients were clipped to {got.tolist()}"


def test_zero_limit():
    check_zeros_stay(0.0)


def test_positive_limit():
    check_zeros_stay(0.5)


if __name__ == "__main__":
    test_zero_limit()
