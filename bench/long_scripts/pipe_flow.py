"""Fits a pipe's roughness through an implicit friction law. Fails as jax_24295 does."""

import logging

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

log = logging.getLogger("pipe")
DIAMETER = 0.2
LENGTH = 50.0
VISCOSITY = 1e-6
SPEEDS = np.float32([0.5, 1.0, 2.0])
MEASURED = np.float32([0.07, 0.26, 0.99])
TOLERANCE = 1e-5


def reynolds(speed):
    return speed * DIAMETER / VISCOSITY


def newton(residual, guess):
    def is_open(state):
        x, steps = state
        return (jnp.abs(residual(x)) > TOLERANCE) & (steps < 20)

    def improve(state):
        x, steps = state
        return x - residual(x) / jax.grad(residual)(x), steps + 1

    return lax.while_loop(is_open, improve, (guess, 0))


def solve_tangent(linear, y):
    return y / linear(1.0)


def friction(roughness, speed):
    def residual(x):
        return x + 2 * jnp.log10(roughness / (3.7 * DIAMETER) + 2.51 * x / reynolds(speed))

    root, steps = lax.custom_root(residual, 7.0, newton, solve_tangent, has_aux=True)
    log.debug("steps: %s", steps)
    return 1 / root**2


def head_loss(roughness, speed):
    return friction(roughness, speed) * LENGTH / DIAMETER * speed**2 / (2 * 9.81)


def misfit(log_roughness):
    losses = jnp.stack([head_loss(jnp.exp(log_roughness), speed) for speed in SPEEDS])
    return jnp.sum((losses - MEASURED) ** 2)


def report(history):
    for step, value in enumerate(history):
        print(f"{step:3d}  {np.exp(value) * 1000:.3f} mm")


history = [-8.0]
print("Reynolds numbers:", [reynolds(speed) for speed in SPEEDS])
for _ in range(5):
    history.append(history[-1] - 2.0 * jax.grad(misfit)(history[-1]))
report(history)
