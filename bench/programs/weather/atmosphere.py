"""One quantity at each of some sites around a circle of latitude."""

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np


class Atmosphere(eqx.Module):
    forcing: jax.Array
    friction: jax.Array

    def advection(self, state):
        east, west, further_west = (jnp.roll(state, n) for n in (-1, 1, 2))
        return (east - further_west) * west

    def sunshine(self, time):
        return self.forcing * (1 + 0.05 * jnp.sin(time))

    def __call__(self, time, state, _):
        return self.advection(state) - self.friction * state + self.sunshine(time)


def at_rest(sites):
    ripple = np.random.default_rng(0).normal(0, 0.1, sites)
    return jnp.asarray(8 + ripple, jnp.float32)
