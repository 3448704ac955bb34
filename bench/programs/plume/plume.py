"""Dust drifts from a chimney. Prints the dose that a sensor with a skewed field of view gets."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

PARTICLES = 40_001
STEP = 0.02
SENSOR = np.float32([[0.9, 0.2, 0.0], [0.0, 1.1, 0.3], [0.2, 0.0, 0.7]])
SENSOR_AT = np.float32([1.5, 0.0, 0.5])


class Cloud(NamedTuple):
    positions: jax.Array
    velocities: jax.Array
    masses: jax.Array


def release(count):
    rng = np.random.default_rng(7)
    positions = rng.normal([0, 0, 1], [0.3, 0.3, 0.1], (count, 3))
    velocities = rng.normal([0, 0, 0.4], 0.2, (count, 3))
    masses = rng.lognormal(0, 0.3, count)
    return Cloud(*(jnp.asarray(x, jnp.float32) for x in (positions, velocities, masses)))


def wind(positions, time):
    height = jnp.maximum(positions[:, 2], 0.01)
    along = 0.4 * jnp.log1p(10 * height)
    across = 0.2 * jnp.sin(0.5 * time + positions[:, 0])
    return jnp.stack([along, across, jnp.zeros_like(along)], axis=1)


def drag(cloud, time):
    return (wind(cloud.positions, time) - cloud.velocities) / cloud.masses[:, None]


def bounce(positions, velocities):
    below = positions[:, 2] < 0
    positions = positions.at[:, 2].set(jnp.abs(positions[:, 2]))
    velocities = velocities.at[:, 2].multiply(jnp.where(below, -0.5, 1.0))
    return positions, velocities


def move(cloud, time):
    gravity = jnp.array([0, 0, -0.3])
    velocities = cloud.velocities + STEP * (drag(cloud, time) + gravity)
    positions, velocities = bounce(cloud.positions + STEP * velocities, velocities)
    return Cloud(positions, velocities, cloud.masses)


@jax.jit
def drift(cloud, start):
    def step(cloud, n):
        return move(cloud, start + STEP * n), None

    return lax.scan(step, cloud, jnp.arange(10))[0]


def reach(offset):
    return jnp.sum(jnp.matmul(SENSOR, offset) ** 2)


reaches = jax.jit(jax.vmap(reach))


def dose(cloud):
    closeness = jnp.exp(-reaches(cloud.positions - SENSOR_AT))
    return float(jnp.mean(cloud.masses**3 * closeness))


def describe(cloud):
    centre = jnp.average(cloud.positions, axis=0, weights=cloud.masses)
    width = jnp.std(cloud.positions[:, 1])
    return f"downwind {float(centre[0]):.2f}, height {float(centre[2]):.2f}, width {width:.2f}"


def grounded(cloud):
    return float(jnp.mean(cloud.positions[:, 2] < 0.2))


def speed(cloud):
    return float(jnp.mean(jnp.linalg.norm(cloud.velocities, axis=1)))


def main():
    cloud = release(PARTICLES)
    total = 0.0
    for period in range(12):
        cloud = drift(cloud, 10 * STEP * period)
        if period >= 4:
            total += dose(cloud)
        if period % 4 == 3:
            print(f"period {period}: {describe(cloud)}")
    print(f"near the ground {grounded(cloud):.2f}")
    print(f"speed {speed(cloud):.2f}")
    print(f"dose {total:.3f}")


if __name__ == "__main__":
    main()
