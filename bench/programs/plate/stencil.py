"""Finite differences on a square grid."""

import jax.numpy as jnp


def with_edges(field, edges):
    return jnp.pad(field, 1, constant_values=edges)


def neighbours(padded):
    """The weighted mean of the nine-point stencil."""
    sides = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    diagonal = padded[:-2, :-2] + padded[:-2, 2:] + padded[2:, :-2] + padded[2:, 2:]
    return (4 * sides + diagonal) / 20


def smooth(field):
    return (field + neighbours(jnp.pad(field, 1, mode="edge"))) / 2


def flux(field):
    down, across = jnp.gradient(field)
    return jnp.mean(jnp.hypot(down, across))
