# /// script
# dependencies = ["equinox", "jax"]
#
# [tool.jaxbugs.scenarios.test_step]
# role = "control"
# ///
"""A training step of a linear layer."""

import jax
import jax.numpy as jnp
import numpy as np

X = np.arange(8, dtype=np.float32).reshape(4, 2) / 8


def test_step():
    import equinox as eqx

    model = eqx.nn.Linear(2, 3, use_bias=False, key=jax.random.PRNGKey(0))

    @eqx.filter_jit
    def step(model, x):
        gradient = eqx.filter_grad(lambda m: jnp.sum(jax.vmap(m)(x) ** 2))(model)
        return eqx.apply_updates(model, jax.tree_util.tree_map(lambda g: -0.1 * g, gradient))

    before, after = np.asarray(model.weight), np.asarray(step(model, X).weight)
    np.testing.assert_allclose(after, before - 0.2 * before @ X.T @ X, rtol=1e-4, atol=1e-6)


if __name__ == "__main__":
    test_step()
