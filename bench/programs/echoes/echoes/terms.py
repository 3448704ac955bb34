"""The terms of the cost."""

import jax
import jax.numpy as jnp
from jax import lax


def cut(trace, start, width):
    return lax.dynamic_slice_in_dim(trace, start, width)


def mismatch(trace, starts, shape):
    windows = jax.vmap(cut, (None, 0, None))(trace, starts, len(shape))
    return jnp.sum((windows - shape) ** 2)


def quiet(trace, starts, width):
    """The mean square of what lies outside every window."""
    places = jnp.arange(len(trace))[:, None]
    is_inside = jnp.any((places >= starts) & (places < starts + width), axis=1)
    return jnp.mean(trace**2, where=~is_inside)


def decibels(trace, starts, width):
    return 10 * jnp.log10(jnp.max(trace**2) / quiet(trace, starts, width))


def roughness(trace):
    return jnp.sum(jnp.diff(trace, n=2) ** 2)
