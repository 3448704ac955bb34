"""Sixteen stars orbit each other, by a leapfrog step that Python calls thousands of times."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

STARS = 16
SOFTENING = 0.1
STEP = 0.01


class State(NamedTuple):
    positions: jax.Array
    velocities: jax.Array


def birth():
    rng = np.random.default_rng(6)
    masses = rng.uniform(0.5, 1.5, STARS)
    masses /= masses.sum()
    positions = rng.normal(0, 0.5, (STARS, 3))
    velocities = rng.normal(0, 0.3, (STARS, 3))
    positions -= masses @ positions
    velocities -= masses @ velocities
    state = State(jnp.asarray(positions, jnp.float32), jnp.asarray(velocities, jnp.float32))
    return state, jnp.asarray(masses, jnp.float32)


def distances(positions):
    apart = positions[:, None] - positions
    return jnp.sqrt(jnp.sum(apart**2, axis=-1) + SOFTENING**2)


def potential(positions, masses):
    pairs = masses[:, None] * masses / distances(positions)
    return -jnp.sum(jnp.triu(pairs, 1))


def kinetic(velocities, masses):
    return jnp.sum(masses[:, None] * velocities**2) / 2


def accelerations(positions, masses):
    return -jax.grad(potential)(positions, masses) / masses[:, None]


@jax.jit
def leapfrog(state, masses):
    halfway = state.positions + STEP / 2 * state.velocities
    velocities = state.velocities + STEP * accelerations(halfway, masses)
    return State(halfway + STEP / 2 * velocities, velocities)


def half_mass_radius(state, masses):
    radii = jnp.linalg.norm(state.positions - jnp.median(state.positions, axis=0), axis=1)
    order = jnp.argsort(radii)
    return float(radii[order][jnp.searchsorted(jnp.cumsum(masses[order]), 0.5)])


def escaped(state, masses):
    depth = jnp.sum((1 - jnp.eye(STARS)) * masses / distances(state.positions), axis=1)
    return int(jnp.sum(jnp.sum(state.velocities**2, axis=1) / 2 > depth))


def closest_pair(state):
    return float(jnp.min(distances(state.positions) + 100 * jnp.eye(STARS)))


def virial_ratio(state, masses):
    return float(-2 * kinetic(state.velocities, masses) / potential(state.positions, masses))


def total_energy(state, masses):
    return float(kinetic(state.velocities, masses) + potential(state.positions, masses))


def spin(state, masses):
    moments = masses[:, None] * jnp.cross(state.positions, state.velocities)
    return float(jnp.linalg.norm(moments.sum(axis=0)))


def report(state, masses):
    print(f"energy {total_energy(state, masses):.3f}")
    print(f"half-mass radius {half_mass_radius(state, masses):.3f}")
    print(f"virial ratio {virial_ratio(state, masses):.3f}")
    print(f"closest pair {closest_pair(state):.3f}")
    print(f"escaped {escaped(state, masses)}")
    print(f"spin {spin(state, masses):.3f}")


def main():
    state, masses = birth()
    for _ in range(4000):
        state = leapfrog(state, masses)
    report(state, masses)


if __name__ == "__main__":
    main()
