# /// script
# dependencies = ["jax", "numpy", "optax"]
# requires-python = "<3.14"
#
# [tool.uv]
# exclude-newer = "2024-11-12T00:00:00Z"
#
# [tool.jaxbugs]
# issue = "https://github.com/google-deepmind/optax/issues/1082"
# tags = ["silent-wrong"]
# apis = ["optax.optimistic_gradient_descent", "optax.scale_by_optimistic_gradient"]
# trigger = "ordinary"
# upstream = "fixed"
# fix = "https://github.com/google-deepmind/optax/pull/1088"
# reported = ["jax==0.4.35", "optax==0.2.3"]  # inferred from a date
#
# [tool.jaxbugs.scenarios.test_first_step]
# role = "bug"
# known_failures = [
#   { when = "optax<0.2.4", raises = "AssertionError", match = 'step 1 is -0\.4\d*, not -0\.2' },
# ]
#
# [tool.jaxbugs.scenarios.test_second_step]
# role = "control"
# ///
"""The first step of `optimistic_gradient_descent` is twice too long.

The method adds the change of the gradient to the gradient. At first there is no change to add, but
it takes the earlier gradient for zero. A constant gradient should give steps of one length.
"""

import jax.numpy as jnp
import optax


def check_step(number):
    optimizer = optax.optimistic_gradient_descent(0.1)
    params = jnp.zeros(())
    state = optimizer.init(params)
    for _ in range(number):
        step, state = optimizer.update(jnp.float32(2), state, params)
    assert abs(step + 0.2) < 1e-5, f"step {number} is {step:.3f}, not -0.2"


def test_first_step():
    check_step(1)


def test_second_step():
    check_step(2)


if __name__ == "__main__":
    test_first_step()
