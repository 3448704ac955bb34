# /// script
# dependencies = ["flax", "jax"]
#
# [tool.jaxbugs.scenarios.test_linen]
# role = "control"
#
# [tool.jaxbugs.scenarios.test_nnx]
# role = "control"
# requires = "flax>=0.8.4"
# ///
"""A training step of a dense layer, in each of Flax's two APIs."""

import jax
import jax.numpy as jnp
import numpy as np

X = np.arange(8, dtype=np.float32).reshape(4, 2) / 8


def check_step(before, after):
    """One step of 0.1 down the gradient of sum((X @ kernel) ** 2)."""
    np.testing.assert_allclose(after, before - 0.2 * X.T @ X @ before, rtol=1e-4, atol=1e-6)


def test_linen():
    import flax.linen as nn

    class Model(nn.Module):
        @nn.compact
        def __call__(self, x):
            return nn.Dense(3, use_bias=False, name="dense")(x)

    model = Model()
    before = jax.jit(model.init)(jax.random.PRNGKey(0), X)

    @jax.jit
    def step(variables):
        gradient = jax.grad(lambda v: jnp.sum(model.apply(v, X) ** 2))(variables)
        return jax.tree_util.tree_map(lambda v, g: v - 0.1 * g, variables, gradient)

    check_step(*(np.asarray(v["params"]["dense"]["kernel"]) for v in (before, step(before))))


def test_nnx():
    from flax import nnx

    model = nnx.Linear(2, 3, use_bias=False, rngs=nnx.Rngs(0))
    before = np.asarray(model(np.eye(2, dtype=np.float32)))

    @nnx.jit
    def step(model):
        gradient = nnx.grad(lambda m: jnp.sum(m(X) ** 2))(model)
        weights = nnx.state(model, nnx.Param)
        nnx.update(model, jax.tree_util.tree_map(lambda w, g: w - 0.1 * g, weights, gradient))

    step(model)
    check_step(before, np.asarray(model(np.eye(2, dtype=np.float32))))


if __name__ == "__main__":
    test_linen()
    test_nnx()
