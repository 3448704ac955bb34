"""Gradient descent with momentum, as one compiled loop."""

import jax
import jax.numpy as jnp
from jax import lax


def minimise(cost, start, steps, rate=0.05, momentum=0.8):
    def step(carry, _):
        point, velocity = carry
        value, gradient = jax.value_and_grad(cost)(point)
        velocity = momentum * velocity - rate * gradient
        return (point + velocity, velocity), value

    @jax.jit
    def run(point):
        (point, _), values = lax.scan(step, (point, jnp.zeros_like(point)), length=steps)
        return point, values

    return run(start)
