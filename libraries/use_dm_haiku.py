# /// script
# dependencies = ["dm-haiku", "jax"]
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
    import haiku as hk

    model = hk.transform(lambda x: hk.Linear(3, with_bias=False)(x))
    weights = jax.jit(model.init)(jax.random.PRNGKey(0), X)

    @jax.jit
    def step(weights):
        gradient = jax.grad(lambda w: jnp.sum(model.apply(w, None, X) ** 2))(weights)
        return jax.tree_util.tree_map(lambda w, g: w - 0.1 * g, weights, gradient)

    before, after = (np.asarray(w["linear"]["w"]) for w in (weights, step(weights)))
    np.testing.assert_allclose(after, before - 0.2 * X.T @ X @ before, rtol=1e-4, atol=1e-6)


if __name__ == "__main__":
    test_step()
