# /// script
# dependencies = ["brax", "jax"]
#
# [tool.jaxbugs.scenarios.test_step]
# role = "control"
# ///
"""A step of the inverted pendulum: a push to the right speeds the cart up to the right."""

import jax
import numpy as np


def test_step():
    from brax import envs

    env = envs.get_environment("inverted_pendulum", backend="spring")

    @jax.jit
    def push(key):
        return env.step(env.reset(key), np.ones(1, np.float32)).obs

    seen = np.asarray(push(jax.random.PRNGKey(0)))
    assert np.isfinite(seen).all() and seen[2] > 0.05, f"the observation is {seen}"


if __name__ == "__main__":
    test_step()
