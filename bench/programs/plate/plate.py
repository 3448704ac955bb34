"""Heat spreads in a plate whose edges are held at two temperatures."""

import json

import jax.numpy as jnp
from solver import relax
from stencil import flux, smooth


def burners(size):
    x = jnp.linspace(-1, 1, size)
    across, down = jnp.meshgrid(x, x)
    spots = [(-0.4, 0.3, 0.5), (0.5, -0.2, 0.8)]
    return sum(
        power * jnp.exp(-((across - a) ** 2 + (down - b) ** 2) / 0.02) for a, b, power in spots
    )


def corners(field):
    return [round(float(field[row, column]), 2) for row in (0, -1) for column in (0, -1)]


def warm_share(field, edges):
    """The share of the plate that is nearer to the hot edges' temperature."""
    return float(jnp.mean(field > sum(edges) / 2))


def profile(field):
    return [round(float(value), 1) for value in jnp.diagonal(field)[::6]]


def main():
    with open("plate.json") as file:
        settings = json.load(file)
    size = settings["size"]
    edges = settings["cold"], settings["hot"]
    source = burners(size)
    field = jnp.full((size, size), sum(edges) / 2)
    field, rounds = relax(field, source, edges, settings["tolerance"])
    shown = smooth(field)
    results = {
        "corners": corners(field),
        "hottest": round(float(shown.max()), 2),
        "warm share": round(warm_share(field, edges), 2),
        "diagonal": profile(field),
        "flux": round(float(flux(field)), 2),
        "hundreds of rounds": int(rounds) // 100,
    }
    with open("results.json", "w") as file:
        json.dump(results, file)


if __name__ == "__main__":
    main()
