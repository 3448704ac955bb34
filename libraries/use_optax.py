# /// script
# dependencies = ["optax", "jax"]
#
# [tool.jaxbugs.scenarios.test_step]
# role = "control"
# ///
"""A step of Adam with clipping, whose first update is the learning rate in each weight."""

import jax
import jax.numpy as jnp
import numpy as np


def test_step():
    import optax

    optimizer = optax.chain(optax.clip_by_global_norm(1.0), optax.adamw(0.1, weight_decay=0.0))
    weights = {"w": np.array([1.0, -2.0], np.float32)}

    @jax.jit
    def step(weights):
        gradient = jax.grad(lambda w: jnp.sum(optax.l2_loss(w["w"])))(weights)
        updates, _ = optimizer.update(gradient, optimizer.init(weights), weights)
        return optax.apply_updates(weights, updates)

    np.testing.assert_allclose(step(weights)["w"], [0.9, -1.9], rtol=1e-4)


if __name__ == "__main__":
    test_step()
