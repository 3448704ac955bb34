"""Jacobi's iteration, until the field stands still."""

import functools

import jax
import jax.numpy as jnp
from jax import lax
from stencil import neighbours, with_edges

MOST_ROUNDS = 3000


@functools.partial(jax.jit, static_argnames="edges")
def relax(field, source, edges, tolerance):
    def goes_on(carry):
        _, change, rounds = carry
        return (change > tolerance) & (rounds < MOST_ROUNDS)

    def round_(carry):
        old, _, rounds = carry
        new = neighbours(with_edges(old, edges)) + source
        return new, jnp.max(jnp.abs(new - old)), rounds + 1

    field, _, rounds = lax.while_loop(goes_on, round_, (field, jnp.inf, 0))
    return field, rounds
